#include "index/index.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "index/reader.h"
#include "store/settle.h"

struct pipeline {
	struct store *store;
	const struct ruleset *rules;
	struct index_totals *totals; /* NULL on a pass that only repeats another's files */
	struct arena arena;
	struct job *jobs;
	size_t job_count;
	atomic_size_t next_job;
	struct queue queue;
};

static void *read_jobs(void *context)
{
	struct pipeline *pipeline = context;
	struct matcher matcher;
	size_t at;

	matcher_init(&matcher, pipeline->rules);
	while ((at = atomic_fetch_add(&pipeline->next_job, 1)) < pipeline->job_count)
		reader_run(&pipeline->jobs[at], &matcher, &pipeline->queue);
	matcher_release(&matcher);
	return NULL;
}

static void report_warning(struct pipeline *pipeline, const struct file_record *file)
{
	if (!file->warning || !pipeline->totals)
		return;
	notify("warning: %s: %s", file->path, file->warning);
	pipeline->totals->warned++;
}

static void plan_job(struct pipeline *pipeline, const struct walk_entry *entry)
{
	struct arena *arena = &pipeline->arena;
	struct file_record file = {.id = ID_OF(entry->path),
				   .path = text_printable_copy(arena, entry->path),
				   .bytes = entry->bytes,
				   .warning = entry->problem};

	if (entry->modified.tv_sec)
		file.time = timestamp_of(entry->modified.tv_sec);
	file.stamp = arena_printf(arena, "%" PRId64 " %" PRId64 ".%ld %s", entry->bytes,
				  (int64_t)entry->modified.tv_sec, entry->modified.tv_nsec,
				  pipeline->rules->id.hex);
	if (entry->problem)
		store_skip_file(pipeline->store, &file);
	else if (!store_has_file(pipeline->store, &file, arena, &file.warning))
		pipeline->jobs[pipeline->job_count++] =
			(struct job){.path = entry->path, .record = file};
	else if (pipeline->totals)
		pipeline->totals->unchanged++;
	report_warning(pipeline, &file);
}

/* Returns true if the message ends its job. */
static bool write_message(struct pipeline *pipeline, struct message *message)
{
	struct job *job = message->job;

	if (message->type != JOB_UNREADABLE && !job->started)
		store_start_file(pipeline->store, &job->record);
	job->started = true;
	if (message->type == JOB_DOCUMENT) {
		store_put_analysis(pipeline->store, &job->record, &message->analysis);
		document_free(message->analysis.document);
		return false;
	}
	job->record.warning = job->warnings.buf;
	if (message->type == JOB_DONE)
		store_finish_file(pipeline->store, &job->record);
	else
		store_skip_file(pipeline->store, &job->record);
	if (pipeline->totals)
		pipeline->totals->read += message->type == JOB_DONE;
	report_warning(pipeline, &job->record);
	strbuf_release(&job->warnings);
	return true;
}

static void write_jobs(struct pipeline *pipeline)
{
	for (size_t done = 0, expected = pipeline->job_count; done < expected;) {
		struct message message = queue_take(&pipeline->queue);

		done += write_message(pipeline, &message);
		/* Nothing more can be stored, so start no more files. */
		if (pipeline->store->failed) {
			size_t started = atomic_exchange(&pipeline->next_job, pipeline->job_count);
			expected = started < expected ? started : expected;
		}
	}
}

static int run_threads(struct pipeline *pipeline, size_t thread_count, struct error *error)
{
	pthread_t *threads = xcalloc(thread_count, sizeof(*threads));
	size_t running = 0;
	int problem = 0;

	queue_init(&pipeline->queue);
	/* Login nodes limit threads. Fewer than asked for will do. */
	while (running < thread_count && running < pipeline->job_count &&
	       !(problem = pthread_create(&threads[running], NULL, read_jobs, pipeline)))
		running++;
	if (running)
		write_jobs(pipeline);
	for (size_t i = 0; i < running; i++)
		pthread_join(threads[i], NULL);
	queue_release(&pipeline->queue);
	free(threads);
	return problem && !running
		       ? error_set(error, "cannot start a thread: %s", strerror(problem))
		       : 0;
}

static int run_pass(struct store *store, const struct ruleset *rules, const struct walk *walk,
		    size_t thread_count, struct index_totals *totals, struct error *error)
{
	struct pipeline pipeline = {.store = store, .rules = rules, .totals = totals};

	pipeline.jobs = xcalloc(walk->count, sizeof(*pipeline.jobs));
	for (size_t i = 0; i < walk->count && !store->failed; i++)
		plan_job(&pipeline, &walk->entries[i]);
	int result = store->failed ? 0 : run_threads(&pipeline, thread_count, error);
	free(pipeline.jobs);
	arena_release(&pipeline.arena);
	return result;
}

int index_run(struct store *store, const struct ruleset *rules, const struct walk *walk,
	      size_t thread_count, struct index_totals *totals, struct error *error)
{
	*totals = (struct index_totals){0};
	store_begin(store);
	store_put_causes(store, rules);
	if (run_pass(store, rules, walk, thread_count, totals, error) ||
	    (store_reopen_copies(store) && run_pass(store, rules, walk, thread_count, NULL, error)))
		return -1;
	store_settle(store);
	return 0;
}
