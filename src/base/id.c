#include "base/id.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

uint64_t hash_add(uint64_t hash, struct span text)
{
	return XXH64(text.p ? text.p : "", text.n, hash);
}

struct id id_of(const char *const *parts, size_t count)
{
	struct id id;
	uint64_t hash = 0;

	for (size_t i = 0; i < count; i++)
		hash = hash_add(hash, span_of(parts[i]));
	snprintf(id.hex, sizeof(id.hex), "%016" PRIx64, hash);
	return id;
}
