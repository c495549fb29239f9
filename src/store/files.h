/* Writes what indexing finds. Call these between store_begin() and store_settle(). */
#ifndef CUTRIAGE_STORE_FILES_H
#define CUTRIAGE_STORE_FILES_H

#include "cluster/signature.h"
#include "diagnose/diagnosis.h"
#include "extract/document.h"
#include "store/store.h"

struct file_record {
	struct id id;
	const char *path; /* printable */
	int64_t bytes;
	struct timestamp time;
	const char *
		stamp; /* the same for as long as reading the file again would give the same rows */
	const char *format, *outcome, *warning;
};

/* A document with a signature and a diagnosis for each of its failures. */
struct analysis {
	struct document *document;
	struct signature *signatures;
	struct diagnosis *diagnoses;
};

void store_put_causes(struct store *store, const struct ruleset *rules);

/* True if the file is stored with this stamp. `warning` is then its warning, or NULL. */
bool store_has_file(struct store *store, const struct file_record *file, struct arena *arena,
		    const char **warning);

/* Removes the file's documents, to make way for new ones. */
void store_start_file(struct store *store, const struct file_record *file);

/* Of a thread's copies, the one with most posts is kept, then the one with the lowest path. */
void store_put_analysis(struct store *store, const struct file_record *file,
			const struct analysis *analysis);
void store_finish_file(struct store *store, const struct file_record *file);

/* Records a warning for a file that could not be opened. What was stored from it stays. */
void store_skip_file(struct store *store, const struct file_record *file);

/* Marks for reading again the dumps whose copy of a thread is now the best. True if any. */
bool store_reopen_copies(struct store *store);

#endif
