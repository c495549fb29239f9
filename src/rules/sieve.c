#include "rules/sieve.h"

#include <stdlib.h>
#include <string.h>

enum {
	CHECK_LIMIT =
		1024 /* bytes; in a longer text, looking for a need costs more than it saves */
};

struct hit {
	uint32_t start, string;
};

struct sieve *sieve_new(struct prefilter *prefilter)
{
	struct sieve *sieve = xcalloc(1, sizeof(*sieve));

	sieve->prefilter = prefilter;
	sieve->words = bits_words(prefilter->part_count) + bits_words(prefilter->rule_count) + 1;
	sieve->parts = xcalloc(sieve->words, sizeof(uint64_t));
	sieve->rules = sieve->parts + bits_words(prefilter->part_count);
	sieve->kinds = sieve->rules + bits_words(prefilter->rule_count);
	return sieve;
}

void sieve_free(struct sieve *sieve)
{
	prefilter_free_scratch(sieve->scratch);
	free(sieve->parts);
	free(sieve->blind);
	free(sieve->progress);
	free(sieve->hits);
	free(sieve);
}

static void admit(struct sieve *sieve, const struct rule *rule, size_t part)
{
	bits_add(sieve->parts, part);
	bits_add(sieve->rules, rule->index);
	if (!rule->needs)
		bits_add(sieve->kinds, rule->kind);
}

static void start(struct sieve *sieve)
{
	struct prefilter *prefilter = sieve->prefilter;

	prefilter_build(prefilter);
	sieve->progress = xcalloc(prefilter->candidate_count, sizeof(uint64_t));
	for (const struct rule *rule = prefilter->rules;
	     rule < prefilter->rules + prefilter->rule_count; rule++)
		for (size_t part = rule->first_part; part < rule->first_part + rule->part_count;
		     part++)
			if (bits_have(prefilter->blind_parts, part))
				admit(sieve, rule, part);
	sieve->blind_kinds = *sieve->kinds;
	sieve->blind = memcpy(xcalloc(sieve->words, sizeof(uint64_t)), sieve->parts,
			      sieve->words * sizeof(uint64_t));
}

/* Hits arrive nearly in order, so an insertion keeps them sorted cheaply. */
static void add_hit(void *context, size_t string, size_t start)
{
	struct sieve *sieve = context;
	const struct uses *uses = &sieve->prefilter->uses[string];
	size_t end = start + uses->length;

	if (end < sieve->length && !byte_set_has(&uses->followers, sieve->text[end]))
		return;
	size_t at = sieve->hit_count++;

	if (sieve->hit_count > sieve->hit_alloc)
		ALLOC_GROW(sieve->hits, sieve->hit_count, sieve->hit_alloc);
	for (; at && sieve->hits[at - 1].start > start; at--)
		sieve->hits[at] = sieve->hits[at - 1];
	sieve->hits[at] = (struct hit){(uint32_t)start, (uint32_t)string};
}

void sieve_scan(struct sieve *sieve, struct span text)
{
	if (!sieve->blind)
		start(sieve);
	sieve->text = text.p;
	sieve->length = text.n;
	sieve->hit_count = sieve->next_hit = 0;
	prefilter_scan(sieve->prefilter, &sieve->scratch, text, add_hit, sieve);
}

void sieve_rewind(struct sieve *sieve)
{
	sieve->next_hit = 0;
}

static void pass_hits_before(struct sieve *sieve, const char *place)
{
	while (sieve->next_hit < sieve->hit_count &&
	       sieve->text + sieve->hits[sieve->next_hit].start < place)
		sieve->next_hit++;
}

const char *sieve_next(struct sieve *sieve, uint64_t kinds, const char *from)
{
	if (sieve->blind_kinds & kinds)
		return from;
	pass_hits_before(sieve, from);
	for (size_t i = sieve->next_hit; i < sieve->hit_count; i++)
		if (sieve->prefilter->uses[sieve->hits[i].string].kinds & kinds)
			return sieve->text + sieve->hits[i].start;
	return NULL;
}

static void meet(struct sieve *sieve, struct use use, struct span part)
{
	uint64_t *progress = &sieve->progress[use.candidate];
	uint64_t before = *progress > sieve->clock ? *progress : sieve->clock;
	const struct candidate *candidate = &sieve->prefilter->candidates[use.candidate];

	*progress = before | 1U << use.need;
	if (*progress == before || *progress + 1 != sieve->clock + (1U << candidate->searched))
		return;
	for (size_t i = candidate->searched; i < candidate->needs.count && part.n <= CHECK_LIMIT;
	     i++)
		if (!literals_are_in(candidate->needs.at[i], part))
			return;
	admit(sieve, candidate->rule, candidate->part);
}

void sieve_select(struct sieve *sieve, struct span part)
{
	sieve->clock += 1U << NEED_LIMIT;
	memcpy(sieve->parts, sieve->blind, sieve->words * sizeof(uint64_t));
	pass_hits_before(sieve, part.p);
	for (size_t i = sieve->next_hit;
	     i < sieve->hit_count && sieve->text + sieve->hits[i].start < part.p + part.n; i++) {
		const struct uses *uses = &sieve->prefilter->uses[sieve->hits[i].string];

		for (size_t j = 0; j < uses->count; j++)
			meet(sieve, uses->at[j], part);
	}
}

bool sieve_next_line(struct sieve *sieve, uint64_t kinds, struct span *rest, struct span *line)
{
	for (const char *at; rest->n && (at = sieve_next(sieve, kinds, rest->p));) {
		*line = span_line_around(*rest, at);
		*rest = span_skip(*rest, (size_t)(span_end(*line) - rest->p) + 1);
		sieve_select(sieve, *line);
		if (sieve_admits_any(sieve, kinds))
			return true;
	}
	return false;
}

void sieve_admit_all(struct sieve *sieve)
{
	memset(sieve->parts, 0xff, sieve->words * sizeof(uint64_t));
}
