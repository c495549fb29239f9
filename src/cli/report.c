/* cutriage report */
#include <string.h>

#include "cli/filters.h"
#include "report/redact.h"
#include "report/report.h"

struct request {
	const struct report_format *format;
	struct ruleset *rules; /* only to redact with */
};

static int report(const struct invocation *call, struct model *model, const void *context,
		  struct error *error)
{
	const struct request *request = context;
	const char *path = option_value(call, "output");
	int result = 0;

	if (filters_apply(call, model, error))
		return -1;
	struct redactor *redactor =
		request->rules ? redactor_new(model->store, request->rules) : NULL;
	model->is_redacted = redactor;
	if (redactor && model->scope)
		model->scope = redactor_hide(redactor, &model->arena, model->scope);
	if (path && !same_text(path, "-"))
		result = report_save(request->format, model, path, error);
	else
		request->format->write(model, stdout);
	redactor_free(redactor);
	return result;
}

static enum exit_status run(const struct invocation *call)
{
	const char *name = option_value(call, "format"), *path = option_value(call, "output");
	const char *dot = path ? strrchr(path, '.') : NULL;
	struct error error;

	if (!name && dot && report_format_find(dot + 1))
		name = dot + 1;
	struct request request = {name ? report_format_find(name) : &report_markdown, NULL};
	if (!request.format)
		return usage_error(call, "the format must be html, md, json or csv, not '%s'",
				   name);
	if (!filters_check(call))
		return EXIT_USAGE;
	if (option_value(call, "redact") &&
	    !(request.rules = ruleset_load(option_value(call, "patterns"), PREFILTER_LAZY, &error)))
		return fail_with(&error);

	enum exit_status status = with_database(call, STORE_READ, report, &request);
	ruleset_free(request.rules);
	return status;
}

const struct command command_report = {
	.name = "report",
	.operands = "",
	.summary = "Write the root-cause report",
	.examples = "  cutriage report -o report.html --by machine --by job\n"
		    "  cutriage report --redact --cause library-bug > ticket.md\n"
		    "  cutriage report --format json | jq '.clusters[0]'\n",
	.options = {{"output", 'o', "FILE", "write to FILE, not to standard output"},
		    {"format", 0, "FORMAT", "html, md, json or csv (default: by FILE, else md)"},
		    FILTER_OPTIONS,
		    {"redact", 0, NULL, "hide user names, home folders, hosts and addresses"},
		    {"patterns", 0, "DIR", "also redact by the *.rules files in DIR"}},
	.run = run,
};
