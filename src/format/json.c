/* JSON and JSON Lines: Kaggle threads, or else a log held in the strings. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "format/format.h"
#include "format/json_records.h"
#include "format/kaggle.h"

struct reader {
	const struct sink *sink;
	struct json_parser *parser;
	int64_t line;
	bool at_line_start;
	bool one_per_line; /* the open value began like a line of JSON Lines */
	bool parsing;      /* the current line goes to the parser */
	bool has_threads;
};

/* A log line such as "[rank0]: ..." or "{'loss': 1}" starts with a bracket too. */
static bool opens_record(struct span text)
{
	text = span_trim(text);
	if (span_starts_with(text, "["))
		text = span_trim(span_skip(text, 1));
	if (!span_starts_with(text, "{"))
		return !text.n;
	text = span_trim(span_skip(text, 1));
	return !text.n || text.p[0] == '"' || text.p[0] == '}';
}

/* A comment, or the fence that a dump was pasted between. */
static bool is_remark(struct span line)
{
	return span_starts_with(line, "//") || span_starts_with(line, "#") ||
	       span_starts_with(line, "```");
}

static bool recognise(struct matcher *matcher, struct span head, bool whole)
{
	struct span rest = head, line;

	(void)matcher;
	(void)whole;
	while (is_remark(rest))
		span_split(&rest, '\n', &line);
	/* A page may open with a fenced configuration, so past a remark only a dump will do. */
	return opens_record(rest) && (rest.n == head.n || memmem(rest.p, rest.n, "\"title\":", 8));
}

static void warn_at(const struct reader *reader, const char *problem, int64_t line)
{
	char message[160];

	snprintf(message, sizeof(message), "%s at line %" PRId64, problem, line);
	reader->sink->warn(reader->sink->context, message);
}

/* Single words such as "stderr" label a record. As lines they would break up its tracebacks. */
static bool is_log_text(const struct json *value)
{
	return value->type == JSON_STRING &&
	       (span_count(value->text, ' ') || span_count(value->text, '\n') ||
		span_equals(value->key, "message") || span_equals(value->key, "msg"));
}

static void on_record(void *context, const struct json *value)
{
	struct reader *reader = context;

	if (kaggle_read(value, reader->sink)) {
		reader->has_threads = true;
	} else if (is_log_text(value) && !reader->has_threads) {
		reader->sink->log_text(reader->sink->context, value->text, value->line);
	} else {
		for_each_child (child, value)
			on_record(reader, child);
	}
}

static void start_line(struct reader *reader, struct span line)
{
	int64_t open_since = json_parser_open_since(reader->parser);

	/* Otherwise a line that was cut short would swallow the whole record after it. */
	if (open_since && reader->one_per_line && span_starts_with(line, "{\"")) {
		warn_at(reader, "a JSON record is cut off", open_since);
		json_parser_reset(reader->parser);
		open_since = 0;
	}
	reader->parsing = open_since || opens_record(line);
	if (!open_since)
		reader->one_per_line = span_starts_with(line, "{\"");
}

/* `piece` is a line with its ending, or part of a very long one. */
static void read_piece(struct reader *reader, struct span piece)
{
	if (reader->at_line_start)
		start_line(reader, piece);
	const char *problem =
		reader->parsing ? json_parser_feed(reader->parser, piece, reader->line) : NULL;
	if (problem) {
		warn_at(reader, problem, reader->line);
		reader->parsing = false;
	}
	/* Programs that log in JSON still crash in plain text. */
	if (!reader->parsing && !reader->has_threads && !span_starts_with(piece, "{\""))
		reader->sink->log_text(reader->sink->context, piece, reader->line);
	else if (!reader->parsing && !problem && reader->at_line_start && !is_remark(piece))
		warn_at(reader, "JSON is damaged", reader->line);

	char last = piece.p[piece.n - 1];
	reader->at_line_start = last == '\n' || last == '\r';
	reader->line += last == '\n';
}

static const char *read_json(struct source *source, const struct sink *sink)
{
	struct reader reader = {.sink = sink, .line = 1, .at_line_start = true};
	struct span block, line;

	reader.parser = json_parser_new(on_record, &reader);
	while ((block = source_next(source)).n)
		while (span_split(&block, '\n', &line))
			read_piece(&reader, span_between(line.p, block.p));
	if (json_parser_open_since(reader.parser))
		warn_at(&reader, "JSON is cut off", reader.line - reader.at_line_start);
	json_parser_free(reader.parser);
	return reader.has_threads ? "kaggle" : "json-log";
}

const struct format format_json = {recognise, read_json};
