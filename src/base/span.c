#include "base/span.h"

#include <ctype.h>
#include <string.h>

#include "base/lanes.h"

bool span_split(struct span *rest, char separator, struct span *piece)
{
	if (!rest->n)
		return false;
	const char *at = memchr(rest->p, separator, rest->n);
	*piece = at ? span_between(rest->p, at) : *rest;
	*rest = span_skip(*rest, piece->n + 1);
	return true;
}

bool span_next_word(struct span *rest, struct span *word)
{
	*word = *rest = span_trim(*rest);
	word->n = 0;
	while (word->n < rest->n && !is_space(rest->p[word->n]))
		word->n++;
	*rest = span_skip(*rest, word->n);
	return word->n > 0;
}

bool span_has_word(struct span words, struct span word)
{
	struct span next;

	while (span_next_word(&words, &next))
		if (span_same(next, word))
			return true;
	return false;
}

bool span_ends_with(struct span span, const char *text)
{
	return span.n >= strlen(text) && span_equals(span_skip(span, span.n - strlen(text)), text);
}

bool span_equals_nocase(struct span span, const char *text)
{
	return span.p && span.n == strlen(text) && strncasecmp(span.p, text, span.n) == 0;
}

struct span span_find(struct span span, const char *text)
{
	const char *found = span.n ? memmem(span.p, span.n, text, strlen(text)) : NULL;

	return found ? span_between(found, span_end(span)) : SPAN_NONE;
}

size_t span_count(struct span span, char byte)
{
	size_t count = 0, at = 0;

	while (at + LANES <= span.n) {
		lanes counts = {0};

		for (size_t i = 0; i < INT8_MAX && at + LANES <= span.n; i++, at += LANES)
			counts -= lanes_at(span.p + at) == (signed char)byte;
		for (size_t i = 0; i < LANES; i++)
			count += (unsigned char)counts[i];
	}
	for (; at < span.n; at++)
		count += span.p[at] == byte;
	return count;
}

static unsigned line_ends_at(const char *place)
{
	return lanes_mask((lanes_at(place) == '\n') | (lanes_at(place) == '\r'));
}

struct span span_line_around(struct span text, const char *place)
{
	const char *start = place, *end = place;
	unsigned found = 0;

	while (start - text.p >= LANES && !(found = line_ends_at(start - LANES)))
		start -= LANES;
	if (found)
		start -= LANES - 1 - lanes_last(found);
	while (start > text.p && start[-1] != '\n' && start[-1] != '\r')
		start--;
	for (; span_end(text) - end >= LANES; end += LANES)
		if ((found = line_ends_at(end)))
			return span_between(start, end + lanes_first(found));
	while (end < span_end(text) && *end != '\n' && *end != '\r')
		end++;
	return span_between(start, end);
}

bool span_to_int(struct span span, int64_t *value)
{
	bool negative = span_starts_with(span, "-");
	int64_t total = 0;

	if (span.n == negative || span.n - negative > 18)
		return false;
	for (size_t i = negative; i < span.n; i++) {
		if (!isdigit((unsigned char)span.p[i]))
			return false;
		total = total * 10 + (span.p[i] - '0');
	}
	*value = negative ? -total : total;
	return true;
}

bool span_same(struct span a, struct span b)
{
	return a.n && a.n == b.n && memcmp(a.p, b.p, a.n) == 0;
}

struct span span_whole_number(struct span number)
{
	number.n -= span_ends_with(number, ".0") ? 2 : 0;
	return number;
}

bool span_is_name(struct span span, const char *name)
{
	for (size_t i = 0; i < span.n; i++) {
		if (span.p[i] == '_' || span.p[i] == '-' || span.p[i] == ' ')
			continue;
		name += *name == '_';
		if (!*name || (span.p[i] | 0x20) != (*name++ | 0x20))
			return false;
	}
	return !*name;
}
