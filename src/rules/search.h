/*
 * Finds many strings at once, ignoring ASCII case. configure picks search_hs.c (Vectorscan or
 * Hyperscan) or search_portable.c; both find the same.
 */
#ifndef CUTRIAGE_RULES_SEARCH_H
#define CUTRIAGE_RULES_SEARCH_H

#include "rules/literals.h"

struct search;
struct search_scratch;

typedef void search_found_fn(void *context, size_t string, size_t start);

/* `strings` must not be empty, and must outlive the search. */
struct search *search_new(struct literals strings);
void search_free(struct search *search);

/* Each thread needs its own. May be NULL, which is then what search_scan() takes. */
struct search_scratch *search_scratch_new(const struct search *search);
void search_scratch_free(struct search_scratch *scratch);

/* Reports every occurrence, overlapping ones too, in no promised order. */
void search_scan(const struct search *search, struct search_scratch *scratch, struct span text,
		 search_found_fn *found, void *context);

#endif
