#include "rules/table.h"

#include <ctype.h>

#include "base/version.h"

/* Whether `text` starts with `name`, case and punctuation aside, and its number ends there too. */
static bool starts_with_name(const char *text, struct span name)
{
	for (size_t i = 0; i < name.n; i++, text++) {
		while (*text && !isalnum((unsigned char)*text) && i)
			text++;
		if (tolower((unsigned char)*text) != tolower((unsigned char)name.p[i]))
			return false;
	}
	return !isdigit((unsigned char)*text);
}

static bool has_name(const char *text, struct span name)
{
	for (const char *at = text; *at; at++) {
		if ((*at | ' ') != (*name.p | ' '))
			continue;
		bool starts_word = at == text || !isalnum((unsigned char)at[-1]) ||
				   (isdigit((unsigned char)*at) && !isdigit((unsigned char)at[-1]));

		if (starts_word && starts_with_name(at, name))
			return true;
	}
	return false;
}

struct span table_find(const struct rule *table, const char *value)
{
	struct span rest = span_of(rule_get(table, "rows")), row, key, found = SPAN_NONE;
	bool by_name = rule_is(table, "by", "name");
	size_t longest = 0;

	while (span_split(&rest, '\n', &row)) {
		if (!span_next_word(&row, &key))
			continue;
		if (by_name) {
			if (key.n > longest && has_name(value, key)) {
				longest = key.n;
				found = row;
			}
			continue;
		}
		int order = version_compare(key, span_of(value));

		if (order >= 0)
			return order ? found : row;
		found = row;
	}
	return found;
}

static size_t count_words(struct span text)
{
	struct span word;
	size_t count = 0;

	while (span_next_word(&text, &word))
		count++;
	return count;
}

int table_validate(const struct rule *table, struct error *error)
{
	struct span rest = span_of(rule_get(table, "rows")), row;
	size_t wanted = 1 + count_words(span_of(rule_get(table, "columns")));

	while (span_split(&rest, '\n', &row))
		if (count_words(row) != wanted)
			return error_set(error, "%s:%d: the row '%.*s' does not have %zu words",
					 table->file, table->line, SPAN_ARG(row), wanted);
	return 0;
}
