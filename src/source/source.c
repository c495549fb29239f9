#include "source/source.h"

enum {
	READ_SIZE = 64 * 1024
};

static void decode(struct source *source)
{
	strbuf_shift(&source->undecoded,
		     encoding_add_utf16(&source->text, strbuf_span(&source->undecoded),
					source->encoding));
}

static bool is_utf16(const struct source *source)
{
	return source->encoding == ENCODING_UTF16_LE || source->encoding == ENCODING_UTF16_BE;
}

static void fill(struct source *source, size_t wanted)
{
	struct strbuf *into = is_utf16(source) ? &source->undecoded : &source->text;

	while (!source->at_end && source->text.len < wanted) {
		ssize_t got = bytes_read(&source->bytes, strbuf_grow(into, READ_SIZE), READ_SIZE,
					 &source->problem);

		source->at_end = got <= 0;
		strbuf_setlen(into, into->len + (got > 0 ? (size_t)got : 0));
		if (is_utf16(source))
			decode(source);
	}
}

int source_open(struct source *source, const char *path, struct error *error)
{
	size_t mark_length;

	*source = (struct source){.encoding = ENCODING_BYTES};
	if (bytes_open(&source->bytes, path, error))
		return -1;
	fill(source, READ_SIZE);
	if (!source->text.len && *source->problem.message) {
		*error = source->problem;
		source_close(source);
		return -1;
	}
	source->encoding = encoding_detect(strbuf_span(&source->text), &mark_length);
	strbuf_shift(&source->text, mark_length);
	if (is_utf16(source)) {
		source->undecoded = source->text;
		source->text = (struct strbuf){0};
		decode(source);
	}
	if (source->encoding != ENCODING_BINARY)
		fill(source, SOURCE_BLOCK);
	return 0;
}

void source_close(struct source *source)
{
	bytes_close(&source->bytes);
	strbuf_release(&source->text);
	strbuf_release(&source->undecoded);
}

struct span source_head(const struct source *source, bool *whole)
{
	*whole = source->at_end;
	return strbuf_span(&source->text);
}

struct span source_next(struct source *source)
{
	strbuf_shift(&source->text, source->handed_out);
	fill(source, SOURCE_BLOCK);

	struct span block = strbuf_span(&source->text);
	size_t end = block.n;
	while (!source->at_end && end && block.p[end - 1] != '\n' && block.p[end - 1] != '\r')
		end--;
	source->handed_out = block.n = end ? end : block.n;
	return block;
}
