/* Sixteen bytes at a time, for the loops that see every byte of every log. */
#ifndef CUTRIAGE_BASE_LANES_H
#define CUTRIAGE_BASE_LANES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum {
	LANES = 16
};

/* A comparison gives -1 in each lane where it holds. Bytes outside ASCII are negative. */
typedef signed char lanes __attribute__((vector_size(LANES)));

static inline lanes lanes_at(const char *place)
{
	lanes loaded;

	memcpy(&loaded, place, sizeof(loaded));
	return loaded;
}

/* A bit for each negative lane, the lowest for the first. */
static inline unsigned lanes_mask(lanes tested)
{
#ifdef __SSE2__
	typedef char plain __attribute__((vector_size(LANES)));

	return (unsigned)__builtin_ia32_pmovmskb128((plain)tested);
#else
	const lanes bits = {1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128};
	unsigned long long halves[2];

	tested = (tested < 0) & bits;
	memcpy(halves, &tested, sizeof(halves));
	/* The product's top byte is the sum of all eight. */
	return (unsigned)(halves[0] * 0x0101010101010101 >> 56 |
			  halves[1] * 0x0101010101010101 >> 56 << 8);
#endif
}

/* For a mask that is not 0. */
static inline size_t lanes_first(uint64_t mask)
{
	return (size_t)__builtin_ctzll(mask);
}

static inline size_t lanes_last(unsigned mask)
{
	return (size_t)(31 - __builtin_clz(mask));
}

#endif
