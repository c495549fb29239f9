/* A growing byte buffer. A zeroed strbuf is empty and ready; its contents end in a NUL. */
#ifndef CUTRIAGE_BASE_STRBUF_H
#define CUTRIAGE_BASE_STRBUF_H

#include <stdarg.h>

#include "base/arena.h"

struct strbuf {
	char *buf; /* NULL until something is added: read through strbuf_text() */
	size_t len, alloc;
};

void strbuf_release(struct strbuf *sb);

/* Keeps the first `len` bytes, which must have been written. */
void strbuf_setlen(struct strbuf *sb, size_t len);
void strbuf_clear(struct strbuf *sb);

/* Returns room for `extra` bytes at the end. Follow a write there with strbuf_setlen(). */
char *strbuf_grow(struct strbuf *sb, size_t extra);

/* Drops the first `count` bytes. */
void strbuf_shift(struct strbuf *sb, size_t count);

void strbuf_add(struct strbuf *sb, struct span text);
void strbuf_addstr(struct strbuf *sb, const char *text);
void strbuf_addch(struct strbuf *sb, char byte);
void strbuf_addnumber(struct strbuf *sb, uint64_t number);

/* No argument may point into the buffer. */
void strbuf_addf(struct strbuf *sb, const char *format, ...) PRINTF_LIKE(2, 3);
void strbuf_vaddf(struct strbuf *sb, const char *format, va_list args) PRINTF_LIKE(2, 0);

/* Adds `text` after `separator`, which is left out if the buffer is empty. NULL adds nothing. */
void strbuf_join(struct strbuf *sb, const char *separator, const char *text);

/* Moves the contents into `arena`, and releases the buffer. */
struct span strbuf_finish(struct strbuf *sb, struct arena *arena);

/* Both are valid until the next change, and never NULL. */
const char *strbuf_text(const struct strbuf *sb);
struct span strbuf_span(const struct strbuf *sb);

#endif
