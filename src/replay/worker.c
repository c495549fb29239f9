#include "replay/worker.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "replay/child.h"

#define WORKER_NAME "cutriage-replay"

enum {
	DETAIL_LIMIT = 400
};

static const char *locate(struct arena *arena)
{
	const char *chosen = getenv("CUTRIAGE_REPLAY");
	char self[PATH_MAX];
	ssize_t length = readlink("/proc/self/exe", self, sizeof(self));
	const char *slash = length > 0 ? memrchr(self, '/', (size_t)length) : NULL;

	if (chosen && *chosen)
		return chosen;
	const char *beside =
		slash ? arena_printf(arena, "%.*s/" WORKER_NAME, (int)(slash - self), self) : NULL;
	return beside && access(beside, X_OK) == 0 ? beside : WORKER_NAME;
}

static const char *answer(const struct worker *worker, struct span output, const char *key)
{
	const char *start = arena_printf(worker->arena, "result.%s=", key);
	struct span line;

	while (span_split(&output, '\n', &line))
		if (span_starts_with(line, start))
			return text_clean_copy(worker->arena, span_skip(line, strlen(start)));
	return NULL;
}

static int64_t numeric_answer(const struct worker *worker, struct span output, const char *key)
{
	int64_t number;
	return span_to_int(span_of(answer(worker, output, key)), &number) ? number : -1;
}

/* Why a worker gave no result, with its last words. */
static const char *explain(const struct worker *worker, struct span output, struct child_end end)
{
	struct span line, last = SPAN_NONE;

	if (end.timed_out)
		return arena_printf(worker->arena, "no answer in %d s", worker->timeout_seconds);
	while (span_split(&output, '\n', &line))
		if (span_trim(line).n)
			last = line;
	const char *words = text_clean_copy(worker->arena, span_clip(last, DETAIL_LIMIT));
	return arena_printf(
		worker->arena, "%s %d%s%s", end.signal ? "killed by signal" : "exit status",
		end.signal ? end.signal : end.exit_status, words ? ": " : "", words ? words : "");
}

int worker_open(struct worker *worker, struct arena *arena, int timeout_seconds,
		struct error *error)
{
	struct strbuf output = {0};
	struct child_end end;
	struct error reason;

	*worker = (struct worker){arena, timeout_seconds, locate(arena), NULL};
	if (child_run((const char *const[]){worker->path, "version", NULL}, timeout_seconds,
		      &output, &end, &reason))
		error_set(
			error,
			"%s. It is built only where configure finds the CUDA headers and cuDNN 9.8 or later. No GPU is needed: "
			"run 'pip install nvidia-cudnn-cu12 nvidia-cuda-runtime-cu12 nvidia-cuda-nvcc-cu12', or pass "
			"--with-cuda and --with-cudnn, then configure and build again",
			reason.message);
	else if (!(worker->cudnn = answer(worker, strbuf_span(&output), "cudnn")))
		error_set(
			error,
			"'%s' does not run (%s). If cuDNN has moved, add its folder to LD_LIBRARY_PATH or build again",
			worker->path, explain(worker, strbuf_span(&output), end));
	strbuf_release(&output);
	return worker->cudnn ? 0 : -1;
}

void worker_run(const struct worker *worker, struct replay_record *replay, const char *device_json)
{
	/* The legacy API has no direction, and that NULL ends the list. */
	const char *const argv[] = {worker->path,      replay->api, replay->case_key,
				    replay->direction, device_json, NULL};
	struct strbuf output = {0};
	struct child_end end;
	struct error error;

	replay->engines = replay->workspace_bytes = -1;
	if (child_run(argv, worker->timeout_seconds, &output, &end, &error)) {
		replay->outcome = "error";
		replay->detail = arena_copy(worker->arena, span_of(error.message));
		return;
	}
	struct span text = strbuf_span(&output);
	if ((replay->outcome = answer(worker, text, "outcome"))) {
		replay->status = answer(worker, text, "status");
		replay->detail = answer(worker, text, "detail");
		replay->engines = numeric_answer(worker, text, "engines");
		replay->workspace_bytes = numeric_answer(worker, text, "workspace_bytes");
	} else {
		replay->outcome = end.timed_out ? "timeout" : end.signal ? "crash" : "error";
		replay->detail = explain(worker, text, end);
	}
	strbuf_release(&output);
}
