/* The bytes of a file, decompressed if it is gzip, zstd, xz or bzip2. */
#ifndef CUTRIAGE_SOURCE_BYTES_H
#define CUTRIAGE_SOURCE_BYTES_H

#include <sys/types.h>

#include "base/error.h"

struct bytes {
	int fd;
	struct archive *archive; /* NULL for a plain file */
};

/* Error messages here leave out the path, which the caller adds. */
int bytes_open(struct bytes *bytes, const char *path, struct error *error);
void bytes_close(struct bytes *bytes);

/* Returns the count read, 0 at the end, or -1. */
ssize_t bytes_read(struct bytes *bytes, char *into, size_t size, struct error *error);

#endif
