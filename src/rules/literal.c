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

static lanes stands_for(char wanted, const char *place)
{
	signed char fold = wanted >= 'a' && wanted <= 'z' ? ' ' : 0;

	return (lanes_at(place) | fold) == (signed char)wanted;
}

bool literal_is_in(const char *literal, struct span text)
{
	size_t last = strlen(literal) - 1;

	if (text.n < last + LANES) {
		for (; text.n > last; text = span_skip(text, 1))
			if (literal_starts(literal, text))
				return true;
		return false;
	}
	/* The final step overlaps the one before it. */
	for (size_t at = 0, final = text.n - last - LANES;; at += LANES) {
		at = at < final ? at : final;
		for (unsigned found = lanes_mask(stands_for(*literal, text.p + at) &
						 stands_for(literal[last], text.p + at + last));
		     found; found &= found - 1)
			if (literal_starts(literal, span_skip(text, at + lanes_first(found))))
				return true;
		if (at == final)
			return false;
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
		if (first != absent && literal_is_in(set.at[i], text))
			return true;
	}
	return false;
}
