/* Query results, copied out of SQLite. */
#ifndef CUTRIAGE_STORE_ROWS_H
#define CUTRIAGE_STORE_ROWS_H

#include "store/store.h"

struct cell {
	const char *text; /* NULL for SQL's NULL; a blob is spelled in hex */
	bool is_number;
};

struct row {
	const struct rows *rows;
	const struct cell *cells;
};

struct rows {
	const char **columns;
	size_t column_count;
	struct row *at; /* NULL if there are none */
	size_t count;
};

#define for_each_row(name, result)                                                                 \
	for (const struct row *name = (result)->at; (name); (name) = row_next(name))

/* NULL after the last. */
const struct row *row_next(const struct row *row);

/* Steps `statement` for up to `limit` rows. After an error the result is empty or short. */
const struct rows *store_fetch(struct store *store, struct arena *arena, sqlite3_stmt *statement,
			       size_t limit);

/* All rows of one statement, as for store_statement(). */
const struct rows *store_select(struct store *store, struct arena *arena, const char *sql,
				const struct value *values);

/* Asking for a column that the query lacks is a bug, and aborts. */
const char *row_text(const struct row *row, const char *column);
const char *row_text_or(const struct row *row, const char *column, const char *fallback);
int64_t row_int(const struct row *row, const char *column);

#endif
