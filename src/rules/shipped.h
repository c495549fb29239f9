/* The files of patterns/, compiled in by scripts/embed-patterns. */
#ifndef CUTRIAGE_RULES_SHIPPED_H
#define CUTRIAGE_RULES_SHIPPED_H

#include <stddef.h>

struct shipped_file {
	const char *name;
	const unsigned char *bytes;
	size_t size;
};

extern const struct shipped_file shipped_files[];
extern const size_t shipped_file_count;

#endif
