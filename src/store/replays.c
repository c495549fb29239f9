#include "store/replays.h"

#include "base/timestamp.h"

void store_put_replay(struct store *store, const struct replay_record *replay)
{
	struct timestamp now = timestamp_of(time(NULL));

	store_run(
		store,
		"INSERT OR REPLACE INTO replays VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		BIND(TEXT(replay->id), TEXT(replay->case_key), TEXT(replay->level),
		     TEXT(replay->gpu), TEXT(replay->cudnn), TEXT(replay->experiment),
		     TEXT(replay->api), TEXT(replay->direction), TEXT(replay->outcome),
		     TEXT(replay->status), INT_IF(replay->engines >= 0, replay->engines),
		     INT_IF(replay->workspace_bytes >= 0, replay->workspace_bytes),
		     TEXT(replay->detail), TEXT(now.iso)));
}

void store_put_verdict(struct store *store, const char *failure_id, const char *case_key,
		       const char *level, const struct verdict *verdict)
{
	store_run(
		store,
		"INSERT OR REPLACE INTO verdicts SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7"
		" WHERE ?3 != 'inconclusive' OR NOT EXISTS (SELECT 1 FROM verdicts"
		"  WHERE failure_id = ?1 AND cause = ?2 AND level = ?4 AND verdict != 'inconclusive')",
		BIND(TEXT(failure_id), TEXT(verdict->cause), TEXT(verdict->verdict), TEXT(level),
		     TEXT(verdict->reason), TEXT(verdict->trial->id), TEXT(case_key)));
}
