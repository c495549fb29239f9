/* cutriage report */
#include <string.h>

#include "cli/command.h"
#include "report/report.h"

static int report(const struct invocation *call, struct model *model, const void *context,
		  struct error *error)
{
	const struct report_format *format = context;
	const char *path = option_value(call, "output");

	if (path && !same_text(path, "-"))
		return report_save(format, model, path, error);
	format->write(model, stdout);
	return 0;
}

static enum exit_status run(const struct invocation *call)
{
	const char *name = option_value(call, "format"), *path = option_value(call, "output");
	const char *dot = path ? strrchr(path, '.') : NULL;

	/* Markdown in a file called .html or .csv would not be what was asked for. */
	if (!name && dot &&
	    (report_format_find(dot + 1) || same_text(dot, ".html") || same_text(dot, ".csv")))
		name = dot + 1;
	const struct report_format *format = name ? report_format_find(name) : &report_markdown;
	if (!format)
		return usage_error(call, "the format must be md or json, not '%s'", name);
	return with_database(call, STORE_READ, report, format);
}

const struct command command_report = {
	.name = "report",
	.operands = "",
	.summary = "Write the root-cause report",
	.examples = "  cutriage report -o report.md\n"
		    "  cutriage report --format json | jq '.clusters[0]'\n",
	.options = {{"output", 'o', "FILE", "write to FILE, not to standard output"},
		    {"format", 0, "FORMAT", "md or json (default: from FILE's ending, else md)"}},
	.run = run,
};
