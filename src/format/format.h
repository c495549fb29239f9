/* Turns a stream into documents: the text of one log, or threads of posts. */
#ifndef CUTRIAGE_FORMAT_FORMAT_H
#define CUTRIAGE_FORMAT_FORMAT_H

#include "rules/matcher.h"
#include "source/source.h"

/* Text here is raw: it has not been through text_add_clean(). Unknown values are absent. */
struct raw_post {
	struct span author, time, text;
};

struct raw_thread {
	struct span site, project, record; /* its identity; no site means that it has none */
	struct span title, url;
	const struct raw_post *posts; /* at least one; the question first */
	size_t post_count;
	bool flat; /* one post holds every turn, and its first line may be the title */
};

/* What a format reports to. All text is borrowed for the length of the call. */
struct sink {
	void *context;
	/* Whole lines of the log. They are all given `line`, or counted on if that is 0. */
	void (*log_text)(void *context, struct span text, int64_t line);
	void (*thread)(void *context, const struct raw_thread *thread);
	void (*warn)(void *context, const char *message);
};

struct format {
	/* `whole` says that `head` is the entire file. */
	bool (*recognise)(struct matcher *matcher, struct span head, bool whole);
	/* Returns the name for `files.format`. */
	const char *(*read)(struct source *source, const struct sink *sink);
};

extern const struct format format_json, format_forum_text, format_log;

/* Reads the source in the format that its content shows. NULL means that it was skipped. */
const char *format_read(struct source *source, struct matcher *matcher, const struct sink *sink);

#endif
