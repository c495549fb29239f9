#include "rules/search.h"

#include <hs.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

struct search {
	hs_database_t *database;
	size_t *lengths;
};

struct search_scratch {
	hs_scratch_t *space;
};

struct scan {
	const struct search *search;
	search_found_fn *found;
	void *context;
};

/* Plain strings always compile and scan, so this is a lack of memory or an unsuitable CPU. */
static void must_succeed(hs_error_t code)
{
	if (code == HS_SUCCESS)
		return;
	notify("libhs failed with code %d; a build configured --without-hs does not need it", code);
	_Exit(1);
}

struct search *search_new(struct literals strings)
{
	struct search *search = xcalloc(1, sizeof(*search));
	unsigned *flags = xcalloc(strings.count, sizeof(*flags));
	unsigned *ids = xcalloc(strings.count, sizeof(*ids));
	hs_compile_error_t *problem = NULL;

	search->lengths = xcalloc(strings.count, sizeof(*search->lengths));
	for (size_t i = 0; i < strings.count; i++) {
		flags[i] = HS_FLAG_CASELESS;
		ids[i] = (unsigned)i;
		search->lengths[i] = strlen(strings.at[i]);
	}
	must_succeed(hs_compile_lit_multi(strings.at, flags, ids, search->lengths,
					  (unsigned)strings.count, HS_MODE_BLOCK, NULL,
					  &search->database, &problem));
	free(flags);
	free(ids);
	return search;
}

void search_free(struct search *search)
{
	hs_free_database(search->database);
	free(search->lengths);
	free(search);
}

struct search_scratch *search_scratch_new(const struct search *search)
{
	struct search_scratch *scratch = xcalloc(1, sizeof(*scratch));

	must_succeed(hs_alloc_scratch(search->database, &scratch->space));
	return scratch;
}

void search_scratch_free(struct search_scratch *scratch)
{
	hs_free_scratch(scratch->space);
	free(scratch);
}

static int on_match(unsigned id, unsigned long long from, unsigned long long to, unsigned flags,
		    void *context)
{
	const struct scan *scan = context;

	(void)from;
	(void)flags;
	scan->found(scan->context, id, (size_t)to - scan->search->lengths[id]);
	return 0;
}

void search_scan(const struct search *search, struct search_scratch *scratch, struct span text,
		 search_found_fn *found, void *context)
{
	struct scan scan = {search, found, context};

	if (text.n)
		must_succeed(hs_scan(search->database, text.p, (unsigned)text.n, 0, scratch->space,
				     on_match, &scan));
}
