/* The cutriage side of cutriage-replay. */
#ifndef CUTRIAGE_REPLAY_WORKER_H
#define CUTRIAGE_REPLAY_WORKER_H

#include "store/replays.h"

struct worker {
	struct arena *arena; /* holds all strings that come from it */
	int timeout_seconds;
	const char *path;
	const char *cudnn; /* the version that it really loads */
};

/*
 * Finds the worker ($CUTRIAGE_REPLAY, else beside this program, else on the PATH) and asks which
 * cuDNN it loads. The error says what is missing and how to get it.
 */
int worker_open(struct worker *worker, struct arena *arena, int timeout_seconds,
		struct error *error);

/* Runs the experiment that `replay` describes and fills in its result. A crash is a result. */
void worker_run(const struct worker *worker, struct replay_record *replay, const char *device_json);

#endif
