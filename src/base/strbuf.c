#include "base/strbuf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	USUAL_LENGTH = 80
};

void strbuf_release(struct strbuf *sb)
{
	free(sb->buf);
	*sb = (struct strbuf){0};
}

void strbuf_setlen(struct strbuf *sb, size_t len)
{
	sb->len = len;
	if (sb->buf)
		sb->buf[len] = '\0';
}

void strbuf_clear(struct strbuf *sb)
{
	strbuf_setlen(sb, 0);
}

char *strbuf_grow(struct strbuf *sb, size_t extra)
{
	if (sb->len + extra >= sb->alloc)
		ALLOC_GROW(sb->buf, sb->len + extra + 1, sb->alloc);
	sb->buf[sb->len] = '\0';
	return sb->buf + sb->len;
}

void strbuf_shift(struct strbuf *sb, size_t count)
{
	if (!count)
		return;
	memmove(sb->buf, sb->buf + count, sb->len - count);
	strbuf_setlen(sb, sb->len - count);
}

void strbuf_add(struct strbuf *sb, struct span text)
{
	if (!text.n)
		return;
	memcpy(strbuf_grow(sb, text.n), text.p, text.n);
	strbuf_setlen(sb, sb->len + text.n);
}

void strbuf_addstr(struct strbuf *sb, const char *text)
{
	strbuf_add(sb, span_of(text));
}

void strbuf_addch(struct strbuf *sb, char byte)
{
	strbuf_add(sb, (struct span){&byte, 1});
}

void strbuf_vaddf(struct strbuf *sb, const char *format, va_list args)
{
	va_list again;

	va_copy(again, args);
	char *room = strbuf_grow(sb, USUAL_LENGTH);
	int length = vsnprintf(room, sb->alloc - sb->len, format, args);

	must_have(length < 0 ? NULL : room);
	if ((size_t)length >= sb->alloc - sb->len)
		vsnprintf(strbuf_grow(sb, (size_t)length), (size_t)length + 1, format, again);
	va_end(again);
	strbuf_setlen(sb, sb->len + (size_t)length);
}

void strbuf_addnumber(struct strbuf *sb, uint64_t number)
{
	char digits[20], *at = digits + sizeof(digits);

	do
		*--at = (char)('0' + number % 10);
	while (number /= 10);
	strbuf_add(sb, span_between(at, digits + sizeof(digits)));
}

void strbuf_addf(struct strbuf *sb, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	strbuf_vaddf(sb, format, args);
	va_end(args);
}

void strbuf_join(struct strbuf *sb, const char *separator, const char *text)
{
	if (text && sb->len)
		strbuf_addstr(sb, separator);
	strbuf_addstr(sb, text);
}

const char *strbuf_text(const struct strbuf *sb)
{
	return sb->buf ? sb->buf : "";
}

struct span strbuf_span(const struct strbuf *sb)
{
	return (struct span){strbuf_text(sb), sb->len};
}

struct span strbuf_finish(struct strbuf *sb, struct arena *arena)
{
	struct span text = {arena_copy(arena, strbuf_span(sb)), sb->len};

	strbuf_release(sb);
	return text;
}
