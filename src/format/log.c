/* Text with no mark of any format: a log, unless people's sentences show it to be a page. */
#include "format/format.h"
#include "format/log_writer.h"
#include "format/text_page.h"

static bool recognise(struct matcher *matcher, struct span head, bool whole)
{
	(void)matcher;
	(void)head;
	(void)whole;
	return true;
}

static const char *read_log(struct source *source, struct matcher *matcher, const struct sink *sink)
{
	struct strbuf room = {0};
	bool whole;
	struct span block = source_head(source, SOURCE_BLOCK, &whole), clean;
	bool is_page = whole && text_page_glance(matcher, block, &room, &clean);
	bool is_wanted = is_page || !whole || !sink->wants_log || log_has_records(block) ||
			 sink->wants_log(sink->context, clean);

	strbuf_release(&room);
	if (is_page)
		return format_text_page.read(source, matcher, sink);
	while (is_wanted && (block = source_next(source)).n) {
		log_check_line_length(sink, block);
		log_write(sink, &(struct raw_log){.text = block});
	}
	return "log";
}

const struct format format_log = {recognise, read_log};
