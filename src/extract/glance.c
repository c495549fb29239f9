#include "extract/glance.h"

#include "extract/line.h"

static bool may_open_failure(struct matcher *matcher, struct span raw)
{
	const struct sieve *sieve = matcher->sieves[FILTER_LINES];
	static const struct raw_log no_record;
	struct line line = {.raw = raw, .record = &no_record};

	for (enum rule_kind kind = RULE_SEAM; kind <= RULE_FAILURE; kind++) {
		if (!sieve_admits_kind(sieve, kind))
			continue;
		/* Its windows start in mid-line, where other patterns may match. */
		if (raw.n > LINE_WINDOW)
			return true;
		if (!line.text.p)
			line_undecorate(&line, matcher);
		if (matcher_first(matcher, kind, NULL, line.text))
			return true;
	}
	return false;
}

bool glance_may_fail(struct matcher *matcher, struct span log)
{
	struct sieve *sieve = matcher->sieves[FILTER_GLANCE], *other = sieve;
	bool found = matcher->observer || matcher->rules->use == PREFILTER_OFF;

	sieve_rewind(sieve);
	matcher_swap_sieve(matcher, FILTER_LINES, &other);
	for (const char *at = log.p;
	     !found && at < span_end(log) && (at = sieve_next(sieve, at));) {
		struct span line = span_line_around(log, at);

		found = sieve_select(sieve, line) && may_open_failure(matcher, line);
		at = span_end(line) + (span_end(line) < span_end(log));
	}
	matcher_swap_sieve(matcher, FILTER_LINES, &other);
	return found;
}
