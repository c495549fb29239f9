#include "format/json_records.h"

#include <ctype.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>

enum {
	DEPTH_LIMIT = 256,
	RECORD_LIMIT = 64 * 1024 * 1024
};

struct level {
	struct json *node, *last_child;
};

struct json_parser {
	yajl_handle yajl;
	json_record_fn *on_record;
	void *context;
	struct arena arena;
	struct level open[DEPTH_LIMIT];
	size_t depth;
	bool in_outer_array, in_string, escaped;
	struct span key;
	int64_t line, open_since;
	size_t fed; /* bytes since the last record, which bounds what YAJL buffers */
	const char *problem;
};

static const char too_large[] = "a JSON record is over the limit of 64 MiB";

static bool keys_agree(struct span written, const char *wanted)
{
	for (size_t i = 0; i < written.n; i++) {
		if (written.p[i] == '_' || written.p[i] == '-')
			continue;
		wanted += *wanted == '_';
		if (!*wanted || tolower((unsigned char)written.p[i]) != *wanted++)
			return false;
	}
	return !*wanted;
}

const struct json *json_get(const struct json *object, const char *key)
{
	for_each_child (child, object)
		if (child->key.p && keys_agree(child->key, key))
			return child;
	return NULL;
}

struct span json_text(const struct json *object, const char *key)
{
	const struct json *member = json_get(object, key);
	return member ? member->text : SPAN_NONE;
}

static struct span copy(struct json_parser *parser, const void *text, size_t length)
{
	return (struct span){arena_copy(&parser->arena, (struct span){text, length}), length};
}

static struct json *add_node(struct json_parser *parser, enum json_type type)
{
	struct json *node = arena_alloc(&parser->arena, sizeof(*node));

	*node = (struct json){.type = type, .line = parser->line, .key = parser->key};
	parser->key = SPAN_NONE;
	if (parser->depth) {
		struct level *parent = &parser->open[parser->depth - 1];

		*(parent->last_child ? &parent->last_child->next : &parent->node->children) = node;
		parent->last_child = node;
	}
	return node;
}

/* The callbacks return 0 to stop YAJL. */
static int finish_node(struct json_parser *parser, const struct json *node)
{
	if (!parser->depth) {
		parser->on_record(parser->context, node);
		arena_release(&parser->arena);
		parser->fed = 0;
		if (!parser->in_outer_array)
			parser->open_since = 0;
	}
	if (parser->arena.size > RECORD_LIMIT)
		parser->problem = too_large;
	return !parser->problem;
}

static int add_scalar(struct json_parser *parser, enum json_type type, const void *text,
		      size_t length)
{
	struct json *node = add_node(parser, type);

	if (text)
		node->text = copy(parser, text, length);
	return finish_node(parser, node);
}

static int on_null(void *parser)
{
	return add_scalar(parser, JSON_OTHER, NULL, 0);
}

static int on_boolean(void *parser, int value)
{
	(void)value;
	return on_null(parser);
}

static int on_number(void *parser, const char *text, size_t length)
{
	/* pandas writes an id as 123.0 once its column has a gap. */
	if (length > 2 && text[length - 2] == '.' && text[length - 1] == '0')
		length -= 2;
	return add_scalar(parser, JSON_NUMBER, text, length);
}

static int on_string(void *parser, const unsigned char *text, size_t length)
{
	return add_scalar(parser, JSON_STRING, text, length);
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
	struct json_parser *parser = context;

	parser->key = copy(parser, text, length);
	return 1;
}

static int open_container(struct json_parser *parser, enum json_type type)
{
	if (!parser->open_since) {
		parser->open_since = parser->line;
		parser->in_outer_array = type == JSON_ARRAY;
		if (parser->in_outer_array)
			return 1;
	}
	if (parser->depth == DEPTH_LIMIT) {
		parser->problem = "JSON is nested over the limit of 256 levels";
		return 0;
	}
	struct json *node = add_node(parser, type);
	parser->open[parser->depth++] = (struct level){node, NULL};
	return 1;
}

static int on_object(void *parser)
{
	return open_container(parser, JSON_OBJECT);
}

static int on_array(void *parser)
{
	return open_container(parser, JSON_ARRAY);
}

static int on_close(void *context)
{
	struct json_parser *parser = context;

	if (parser->depth)
		return finish_node(parser, parser->open[--parser->depth].node);
	parser->in_outer_array = false;
	parser->open_since = 0;
	return 1;
}

static const yajl_callbacks callbacks = {.yajl_null = on_null,
					 .yajl_boolean = on_boolean,
					 .yajl_number = on_number,
					 .yajl_string = on_string,
					 .yajl_start_map = on_object,
					 .yajl_map_key = on_key,
					 .yajl_end_map = on_close,
					 .yajl_start_array = on_array,
					 .yajl_end_array = on_close};

struct json_parser *json_parser_new(json_record_fn *on_record, void *context)
{
	struct json_parser *parser = xcalloc(1, sizeof(*parser));

	parser->on_record = on_record;
	parser->context = context;
	return parser;
}

void json_parser_reset(struct json_parser *parser)
{
	if (parser->yajl)
		yajl_free(parser->yajl);
	arena_release(&parser->arena);
	*parser = (struct json_parser){.on_record = parser->on_record, .context = parser->context};
}

void json_parser_free(struct json_parser *parser)
{
	json_parser_reset(parser);
	free(parser);
}

static bool parse_strict(struct json_parser *parser, struct span text)
{
	return yajl_parse(parser->yajl, (const unsigned char *)text.p, text.n) == yajl_status_ok;
}

static size_t non_finite_length(struct span text)
{
	static const char *const words[] = {"NaN", "Infinity", "-Infinity"};

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (*text.p == *words[i] && span_starts_with(text, words[i]))
			return span_of(words[i]).n;
	return 0;
}

/* Python writes NaN and Infinity, which JSON lacks. They are read as null. */
static bool parse(struct json_parser *parser, struct span text)
{
	size_t start = 0, length;

	for (size_t at = 0; at < text.n; at++) {
		if (parser->in_string) {
			parser->in_string = parser->escaped || text.p[at] != '"';
			parser->escaped = !parser->escaped && text.p[at] == '\\';
		} else if (text.p[at] == '"') {
			parser->in_string = true;
		} else if (at >= start && (length = non_finite_length(span_skip(text, at)))) {
			if (!parse_strict(parser, span_between(text.p + start, text.p + at)) ||
			    !parse_strict(parser, span_of("null")))
				return false;
			start = at + length;
		}
	}
	return parse_strict(parser, span_skip(text, start));
}

const char *json_parser_feed(struct json_parser *parser, struct span text, int64_t line)
{
	if (!parser->yajl) {
		parser->yajl = must_have(yajl_alloc(&callbacks, NULL, parser));
		yajl_config(parser->yajl, yajl_allow_multiple_values, 1);
		/* Text is cleaned later, which also reads Windows-1252. */
		yajl_config(parser->yajl, yajl_dont_validate_strings, 1);
	}
	parser->line = line;
	parser->fed += text.n;
	if (parser->fed > RECORD_LIMIT)
		parser->problem = too_large;
	else if (parse(parser, text))
		return NULL;
	const char *problem = parser->problem ? parser->problem : "JSON is damaged";
	json_parser_reset(parser);
	return problem;
}

int64_t json_parser_open_since(const struct json_parser *parser)
{
	return parser->open_since;
}
