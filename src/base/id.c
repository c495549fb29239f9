#include "base/id.h"

#include <xxhash.h>

uint64_t hash_add(uint64_t hash, struct span text)
{
	return XXH64(text.p ? text.p : "", text.n, hash);
}

struct id id_of(const char *const *parts, size_t count)
{
	struct id id = {{0}};
	uint64_t hash = 0;

	for (size_t i = 0; i < count; i++)
		hash = hash_add(hash, span_of(parts[i]));
	for (size_t i = sizeof(id.hex) - 1; i--; hash >>= 4)
		id.hex[i] = "0123456789abcdef"[hash & 0xf];
	return id;
}
