/* A plain log: any text that is nothing else. */
#include "format/format.h"

static bool recognise(struct matcher *matcher, struct span head, bool whole)
{
	(void)matcher;
	(void)head;
	(void)whole;
	return true;
}

static const char *read_log(struct source *source, const struct sink *sink)
{
	struct span block;

	while ((block = source_next(source)).n) {
		char last = block.p[block.n - 1];

		if (block.n >= SOURCE_BLOCK && last != '\n' && last != '\r')
			sink->warn(sink->context,
				   "a line is over the limit of 1 MiB and was read in pieces");
		sink->log_text(sink->context, block, 0);
	}
	return "log";
}

const struct format format_log = {recognise, read_log};
