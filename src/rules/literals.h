/* Works out which plain strings a pattern cannot match without. */
#ifndef CUTRIAGE_RULES_LITERALS_H
#define CUTRIAGE_RULES_LITERALS_H

#include "base/arena.h"

enum {
	LITERAL_MIN_LENGTH = 3
};

struct literals {
	const char **at; /* in lower case */
	size_t count;
};

/*
 * Every match of the valid PCRE2 `pattern` contains one of the result's strings, ignoring ASCII
 * case. The result is empty where no such strings are found or the syntax is too rare to trust.
 */
struct literals literals_required(struct arena *arena, const char *pattern);

#endif
