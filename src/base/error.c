#include "base/error.h"

#include <stdio.h>

#include "base/text.h"

int error_set(struct error *error, const char *format, ...)
{
	struct strbuf message = {0};
	va_list args;

	va_start(args, format);
	strbuf_vaddf(&message, format, args);
	va_end(args);
	snprintf(error->message, sizeof(error->message), "%s", strbuf_text(&message));
	strbuf_release(&message);
	return -1;
}

void notify(const char *format, ...)
{
	struct strbuf raw = {0}, safe = {0};
	va_list args;

	va_start(args, format);
	strbuf_vaddf(&raw, format, args);
	va_end(args);
	text_add_printable(&safe, strbuf_span(&raw));
	fprintf(stderr, "cutriage: %s\n", strbuf_text(&safe));
	strbuf_release(&raw);
	strbuf_release(&safe);
}
