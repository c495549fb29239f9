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
	va_list args;

	va_start(args, format);
	text_print_line(stderr, "cutriage: ", format, args);
	va_end(args);
}
