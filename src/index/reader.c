#include "index/reader.h"

#include <string.h>

#include "diagnose/diagnose.h"
#include "extract/extract.h"

enum {
	WARNING_LIMIT = 5
};

struct reader {
	struct job *job;
	struct matcher *matcher;
	struct queue *queue;
	struct extractor *log;
	struct extract_notes notes;
	size_t thread_count, warning_count;
	bool failed, stopped;
};

static void warn(void *context, const char *message)
{
	struct reader *reader = context;
	struct strbuf *warnings = &reader->job->warnings;

	if (strstr(strbuf_text(warnings), message) || reader->warning_count++ > WARNING_LIMIT)
		return;
	strbuf_join(warnings, "; ", reader->warning_count > WARNING_LIMIT ? "and more" : message);
}

static void send_document(struct reader *reader, struct document *document)
{
	if (!document)
		return;
	struct arena *arena = &document->arena;
	struct analysis analysis = {
		document, arena_alloc(arena, document->failure_count * sizeof(struct signature)),
		arena_alloc(arena, document->failure_count * sizeof(struct diagnosis))};

	for (size_t i = 0; i < document->failure_count; i++) {
		analysis.signatures[i] =
			signature_of(document->failures[i], reader->matcher, arena);
		analysis.diagnoses[i] =
			diagnose(document, document->failures[i], reader->matcher, arena);
	}
	*(document->primary->role == ROLE_STOP ? &reader->stopped : &reader->failed) = true;
	queue_put(reader->queue, (struct message){JOB_DOCUMENT, reader->job, analysis});
}

static void on_log_text(void *context, struct span text, int64_t line)
{
	struct reader *reader = context;
	extractor_feed(reader->log, text, line);
}

static void on_thread(void *context, const struct raw_thread *thread)
{
	struct reader *reader = context;
	struct strbuf origin = {0};

	strbuf_addstr(&origin, reader->job->path);
	if (!thread->flat)
		strbuf_addf(&origin, "\n%zu", ++reader->thread_count);
	send_document(reader, extract_thread(reader->matcher, thread, strbuf_text(&origin),
					     &reader->notes));
	strbuf_release(&origin);
}

static void warn_of_limits(struct reader *reader)
{
	struct strbuf message = {0};

	if (reader->notes.cut_off)
		warn(reader, "cut off inside a traceback");
	if (reader->notes.over_limit)
		warn(reader,
		     "over the limit of 500 failures in one document; the rest are left out");
	if (reader->matcher->gave_up) {
		strbuf_addf(&message, "rule '%s' passed the limit on matching effort",
			    reader->matcher->gave_up->id);
		warn(reader, strbuf_text(&message));
	}
	strbuf_release(&message);
}

void reader_run(struct job *job, struct matcher *matcher, struct queue *queue)
{
	struct reader reader = {.job = job, .matcher = matcher, .queue = queue};
	struct sink sink = {&reader, on_log_text, on_thread, warn};
	struct file_record *record = &job->record;
	struct source source;
	struct error error;

	if (source_open(&source, job->path, &error)) {
		warn(&reader, error.message);
		queue_put(queue, (struct message){.type = JOB_UNREADABLE, .job = job});
		return;
	}
	matcher->gave_up = NULL;
	reader.log = extractor_new(matcher);
	record->format = format_read(&source, matcher, &sink);
	send_document(&reader, extractor_finish(reader.log, job->path, &reader.notes));
	warn_of_limits(&reader);
	/* A read error may pass, so try again next time. */
	if (*source.problem.message)
		record->stamp = NULL;
	source_close(&source);
	record->outcome = reader.failed    ? "failed"
			  : reader.stopped ? "stopped"
			  : record->format ? "no-failure"
					   : "skipped";
	queue_put(queue, (struct message){.type = JOB_DONE, .job = job});
}
