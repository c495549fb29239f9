#include "extract/line.h"

#include "extract/failure.h"

enum {
	NESTING_LIMIT = 8
};

void line_undecorate(struct line *line, struct matcher *matcher)
{
	const struct raw_log *record = line->record;

	line->text = line->raw;
	line->stream = record->rank.n || record->host.n || record->process.n
			       ? hash_add(hash_add(hash_add(0, record->rank), record->host),
					  record->process)
			       : 0;
	line->rank = RANK_UNKNOWN;
	span_to_int(record->rank, &line->rank);
	line->host = record->host;
	line->time = record->time;
	for (int depth = 0; depth < NESTING_LIMIT && matcher_prefix(matcher, line->text); depth++) {
		struct span rank = matcher_group(matcher, "rank"),
			    host = matcher_group(matcher, "host");
		struct span time = matcher_group(matcher, "time");
		struct span names[] = {rank, host, matcher_group(matcher, "process")};

		for (size_t i = 0; i < ARRAY_SIZE(names); i++)
			if (names[i].n)
				line->stream = hash_add(line->stream, names[i]);
		/* The innermost rank is the program's own; the outer ones are its launchers'. */
		span_to_int(rank, &line->rank);
		if (host.n)
			line->host = host;
		if (time.n)
			line->time = time;
		line->text = span_between(span_end(matcher_whole(matcher)), span_end(line->text));
	}
}

bool line_is_fence(struct span text)
{
	return span_starts_with(span_trim(text), "```") && span_count(text, '`') == 3;
}

bool line_is_quoted(const struct line *line)
{
	return line->post && span_starts_with(line->raw, ">");
}
