/* A forum page saved as text: people's sentences among the machine's output, with no authors. */
#include "base/text.h"
#include "format/format.h"

enum {
	SIZE_LIMIT = 256 * 1024,
	LINE_SAMPLE = 2048,
	OPENING_LINES = 4,      /* a page opens with its title and question */
	LINES_PER_SENTENCE = 30 /* elsewhere, this much prose makes a page */
};

static bool recognise(struct matcher *matcher, struct span head, bool whole)
{
	struct strbuf clean = {0};
	size_t lines = 0, prose = 0;
	bool opens_with_prose = false;
	struct span rest, line;

	if (!whole || head.n > SIZE_LIMIT)
		return false;
	text_add_clean(&clean, head);
	for (size_t i = 0; i < clean.len; i++)
		if (clean.buf[i] == '\r')
			clean.buf[i] = '\n';
	for (rest = strbuf_span(&clean); !opens_with_prose && span_split(&rest, '\n', &line);) {
		line = span_clip(span_trim(line), LINE_SAMPLE);
		if (!line.n)
			continue;
		lines++;
		if (matcher_first(matcher, RULE_PROSE, NULL, line)) {
			prose++;
			opens_with_prose = lines <= OPENING_LINES;
		}
	}
	strbuf_release(&clean);
	return opens_with_prose || (prose && prose * LINES_PER_SENTENCE >= lines);
}

static const char *read_page(struct source *source, const struct sink *sink)
{
	struct raw_post post = {.text = source_next(source)};
	struct raw_thread thread = {.posts = &post, .post_count = 1, .flat = true};

	sink->thread(sink->context, &thread);
	return "forum-text";
}

const struct format format_forum_text = {recognise, read_page};
