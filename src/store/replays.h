/* Writes experiments and verdicts. */
#ifndef CUTRIAGE_STORE_REPLAYS_H
#define CUTRIAGE_STORE_REPLAYS_H

#include "diagnose/verdict.h"
#include "store/store.h"

/* A row of `replays`. Unknown strings are NULL and unknown numbers are negative. */
struct replay_record {
	const char *id, *case_key, *level, *gpu, *cudnn, *experiment, *api, *direction;
	const char *outcome, *status, *detail;
	int64_t engines, workspace_bytes;
};

/* Outside a transaction this commits at once, so an interrupted run keeps what it has done. */
void store_put_replay(struct store *store, const struct replay_record *replay);

/* Call between store_begin() and store_settle(). "inconclusive" never replaces an answer. */
void store_put_verdict(struct store *store, const char *failure_id, const char *case_key,
		       const char *level, const struct verdict *verdict);

#endif
