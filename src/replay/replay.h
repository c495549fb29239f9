/* Puts the printed convolutions to real cuDNN at level plan, and stores what follows. */
#ifndef CUTRIAGE_REPLAY_REPLAY_H
#define CUTRIAGE_REPLAY_REPLAY_H

#include "replay/worker.h"
#include "rules/rule.h"

struct replay_run {
	struct store *store;
	const struct worker *worker;
	const struct rule *gpu;   /* the profile to plan for */
	struct trial controls[2]; /* private: one for each API, tried once a run */
	size_t ran;               /* experiments so far that were not already stored */
};

/*
 * Replays the convolution of one failure beside a control, and stores its verdict. An experiment
 * that has an answer for this GPU and cuDNN is not run again.
 */
void replay_failure(struct replay_run *run, const char *failure_id);

#endif
