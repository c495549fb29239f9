/* Ids made from content, so that they are the same in every database. */
#ifndef CUTRIAGE_BASE_ID_H
#define CUTRIAGE_BASE_ID_H

#include "base/span.h"

struct id {
	char hex[17];
};

/* Hashes a list of strings. NULL counts as empty; where one string ends matters. */
#define ID_OF(...)                                                                                 \
	id_of((const char *const[]){__VA_ARGS__},                                                  \
	      sizeof((const char *const[]){__VA_ARGS__}) / sizeof(const char *))

struct id id_of(const char *const *parts, size_t count);

/* Folds `text` into a running hash. Start with 0. */
uint64_t hash_add(uint64_t hash, struct span text);

#endif
