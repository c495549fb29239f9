/* One thread's pass of a prefilter over one text, from start to end. */
#ifndef CUTRIAGE_RULES_SIEVE_H
#define CUTRIAGE_RULES_SIEVE_H

#include "base/bits.h"
#include "rules/prefilter.h"

struct sieve {
	/* What sieve_select() admitted, as sets of their indexes. `kinds` leaves aside `needs`. */
	uint64_t *parts, *rules, *kinds;
	/* The rest is private. */
	struct prefilter *prefilter;
	size_t words;       /* of those three sets, which lie side by side */
	uint64_t *blind;    /* the same, for what is admitted everywhere */
	uint64_t *progress; /* for each candidate: `clock`, and below it a bit for each need met */
	uint64_t clock;
	uint64_t blind_kinds;
	void *scratch;
	const char *text;
	size_t length;
	struct hit *hits;
	size_t hit_count, hit_alloc, next_hit;
};

/* The prefilter is built by the first scan. Until then nothing is admitted. */
struct sieve *sieve_new(struct prefilter *prefilter);
void sieve_free(struct sieve *sieve);

/* `text` must stay as it is until the next scan. */
void sieve_scan(struct sieve *sieve, struct span text);

/* Starts the pass over the same text again. */
void sieve_rewind(struct sieve *sieve);

/* The first place at or after `from` where a rule of one of the `kinds` might match, or NULL. */
const char *sieve_next(struct sieve *sieve, uint64_t kinds, const char *from);

/*
 * Admits the rules that might match in `part` of the text, and always those with `needs`. Parts
 * must come in order.
 */
void sieve_select(struct sieve *sieve, struct span part);

/* Selects the next line that admits one of the `kinds`, and takes it off `rest`; or is false. */
bool sieve_next_line(struct sieve *sieve, uint64_t kinds, struct span *rest, struct span *line);

/* For a part that was put together, and so was never scanned. */
void sieve_admit_all(struct sieve *sieve);

/* Leaves aside the rules with `needs`. */
static inline bool sieve_admits_any(const struct sieve *sieve, uint64_t kinds)
{
	return *sieve->kinds & kinds;
}

#endif
