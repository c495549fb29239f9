#include "rules/literal.h"

#include "base/lanes.h"

size_t literals_shortest(struct literals set)
{
	size_t least = set.count ? SIZE_MAX : 0;

	for (size_t i = 0; i < set.count; i++)
		if (strlen(set.at[i]) < least)
			least = strlen(set.at[i]);
	return least;
}

static bool is_small(char letter)
{
	return letter >= 'a' && letter <= 'z';
}

static lanes stands_for(char wanted, const char *place)
{
	signed char fold = is_small(wanted) ? ' ' : 0;

	return (lanes_at(place) | fold) == (signed char)wanted;
}

/* The lanes at which the first and the last byte fit. */
static inline lanes may_start(const char *literal, size_t last, const char *place)
{
	return stands_for(*literal, place) & stands_for(literal[last], place + last);
}

static size_t skip_empty_stretch(const char *literal, size_t last, struct span text, size_t at)
{
	const size_t step = LANES;

	for (; at + last + 5 * step <= text.n; at += 4 * step)
		if (lanes_mask(may_start(literal, last, text.p + at) |
			       may_start(literal, last, text.p + at + step) |
			       may_start(literal, last, text.p + at + 2 * step) |
			       may_start(literal, last, text.p + at + 3 * step)))
			break;
	return at;
}

const char *literal_find(const char *literal, struct span text)
{
	size_t last = strlen(literal) - 1;

	if (!last && text.n && !is_small(*literal))
		return memchr(text.p, *literal, text.n);
	if (text.n < last + LANES) {
		for (; text.n > last; text = span_skip(text, 1))
			if (literal_starts(literal, text))
				return text.p;
		return NULL;
	}
	/* The final step overlaps the one before it. */
	for (size_t at = 0, final = text.n - last - LANES;; at += LANES) {
		at = at < final ? skip_empty_stretch(literal, last, text, at) : final;
		for (unsigned found = lanes_mask(may_start(literal, last, text.p + at)); found;
		     found &= found - 1)
			if (literal_starts(literal, span_skip(text, at + lanes_first(found))))
				return text.p + at + lanes_first(found);
		if (at == final)
			return NULL;
	}
}

bool literals_are_in(struct literals set, struct span text)
{
	char absent = '\0';

	for (size_t i = 0; i < set.count && text.n; i++) {
		char first = *set.at[i];

		/* A capital is rare, and neighbours often share it. */
		if (first != absent && first >= 'A' && first <= 'Z' &&
		    !memchr(text.p, first, text.n))
			absent = first;
		if (first != absent && literal_find(set.at[i], text))
			return true;
	}
	return false;
}
