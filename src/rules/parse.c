#include "rules/parse.h"

#include <string.h>

#include "rules/kinds.h"

struct parser {
	struct rule_list *list;
	struct arena *arena;
	struct rule *rule; /* the one being read, or NULL before the first */
	const char *file;
	int line;
	struct error *error;
};

static int parse_heading(struct parser *parser, struct span line)
{
	struct span rest = {line.p + 1, line.n - 1}, name;
	enum rule_kind kind;

	if (line.p[line.n - 1] != ']')
		return error_set(parser->error, "%s:%d: expected '[KIND ID]'", parser->file,
				 parser->line);
	rest.n--;
	if (!span_split(&rest, ' ', &name) || !span_trim(rest).n)
		return error_set(parser->error, "%s:%d: expected '[KIND ID]'", parser->file,
				 parser->line);
	if (!kind_find(name, &kind))
		return error_set(parser->error, "%s:%d: unknown kind of rule '%.*s'", parser->file,
				 parser->line, SPAN_ARG(name));
	parser->rule = ARENA_PUSH(parser->arena, parser->list->rules, parser->list->count);
	*parser->rule = (struct rule){.kind = kind,
				      .id = arena_copy(parser->arena, span_trim(rest)),
				      .file = parser->file,
				      .line = parser->line};
	return 0;
}

static int parse_setting(struct parser *parser, struct span line)
{
	struct rule *rule = parser->rule;
	struct span key;

	if (!rule || !memchr(line.p, '=', line.n) || !span_split(&line, '=', &key))
		return error_set(parser->error, "%s:%d: expected %s", parser->file, parser->line,
				 rule ? "'KEY = VALUE'" : "'[KIND ID]'");
	struct rule_setting *setting =
		ARENA_PUSH(parser->arena, rule->settings, rule->setting_count);
	setting->key = arena_copy(parser->arena, span_trim(key));
	setting->value = arena_copy(parser->arena, span_trim(line));
	setting->line = parser->line;
	return 0;
}

/* "| text" adds a line to the value above. It is also how a value starts with spaces. */
static int parse_continuation(struct parser *parser, struct span line)
{
	struct rule *rule = parser->rule;

	if (!rule || !rule->setting_count)
		return error_set(parser->error, "%s:%d: '|' continues no setting", parser->file,
				 parser->line);
	struct rule_setting *last = &rule->settings[rule->setting_count - 1];
	struct span more = span_skip(line, span_starts_with(line, "| ") ? 2 : 1);
	last->value = arena_printf(parser->arena, "%s%s%.*s", last->value, *last->value ? "\n" : "",
				   SPAN_ARG(more));
	return 0;
}

int rules_parse(struct rule_list *list, struct arena *arena, const char *file, struct span text,
		struct error *error)
{
	struct parser parser = {list, arena, NULL, arena_copy(arena, span_of(file)), 0, error};
	struct span line;

	if (span_starts_with(text, "\xef\xbb\xbf"))
		text = span_skip(text, 3);
	while (span_split(&text, '\n', &line)) {
		parser.line++;
		line = span_trim(line);
		if (!line.n || line.p[0] == '#')
			continue;
		if (line.p[0] == '['   ? parse_heading(&parser, line)
		    : line.p[0] == '|' ? parse_continuation(&parser, line)
				       : parse_setting(&parser, line))
			return -1;
	}
	return 0;
}
