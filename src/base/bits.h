/* Sets of small numbers, as arrays of words. */
#ifndef CUTRIAGE_BASE_BITS_H
#define CUTRIAGE_BASE_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How many words hold the numbers up to and including `greatest`. */
static inline size_t bits_words(size_t greatest)
{
	return greatest / 64 + 1;
}

static inline void bits_add(uint64_t *bits, size_t number)
{
	bits[number / 64] |= UINT64_C(1) << number % 64;
}

static inline bool bits_have(const uint64_t *bits, size_t number)
{
	return bits[number / 64] >> number % 64 & 1;
}

/* The least member from `from` on, or some number that is at least `end` if none is below that. */
static inline size_t bits_next(const uint64_t *bits, size_t from, size_t end)
{
	for (; from < end; from = (from | 63) + 1) {
		uint64_t rest = bits[from / 64] >> from % 64;

		if (rest)
			return from + (size_t)__builtin_ctzll(rest);
	}
	return end;
}

#endif
