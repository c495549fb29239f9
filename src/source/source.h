/* A file as a stream of text, read in blocks of bounded size. */
#ifndef CUTRIAGE_SOURCE_SOURCE_H
#define CUTRIAGE_SOURCE_SOURCE_H

#include "source/bytes.h"
#include "source/encoding.h"

enum {
	SOURCE_BLOCK = 1024 * 1024
};

struct source {
	enum encoding encoding;
	struct error problem; /* why reading ended early; an empty message if it did not */
	/* The rest is private. */
	struct bytes bytes;
	struct strbuf text, undecoded;
	size_t handed_out;
	bool at_end;
};

/* On failure there is nothing to close. */
int source_open(struct source *source, const char *path, struct error *error);
void source_close(struct source *source);

/* The start of the text, before any source_next(). `whole` says that it is all there is. */
struct span source_head(const struct source *source, bool *whole);

/*
 * The next block, valid until the next call; empty at the end. It ends after a CR or LF, or
 * with the file, unless it is SOURCE_BLOCK bytes or more of one line.
 */
struct span source_next(struct source *source);

#endif
