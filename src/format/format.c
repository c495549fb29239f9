#include "format/format.h"

#include <string.h>

/* The first to recognise a file reads it. */
static const struct format *const formats[] = {&format_json, &format_forum_text, &format_log};

/* A report quotes failures, which would be counted again if it lay in an indexed folder. */
static bool is_our_report(struct span head)
{
	return span_starts_with(head, "# cutriage report\n") ||
	       span_starts_with(head, "{\n    \"format\": \"cutriage-report\"");
}

const char *format_read(struct source *source, struct matcher *matcher, const struct sink *sink)
{
	const char *name = NULL;
	bool whole;
	struct span head = source_head(source, &whole);

	if (source->encoding == ENCODING_BINARY) {
		sink->warn(sink->context, "binary file, not text");
		return NULL;
	}
	if (whole && !span_trim(head).n) {
		sink->warn(sink->context, "empty file");
		return NULL;
	}
	if (is_our_report(head))
		return NULL;
	for (size_t i = 0; !name && i < ARRAY_SIZE(formats); i++)
		if (formats[i]->recognise(matcher, head, whole))
			name = formats[i]->read(source, sink);
	if (*source->problem.message)
		sink->warn(sink->context, source->problem.message);
	return name;
}
