#include "store/settle.h"

#define TOUCHED_FAILURES " IN (SELECT id FROM touched_failures)"
#define TOUCHED_CLUSTERS " IN (SELECT id FROM touched_clusters)"

/* OR IGNORE inside a trigger is overridden by the outer statement, hence ON CONFLICT. */
#define TOUCH(what, id) " INSERT INTO touched_" what " VALUES (" id ") ON CONFLICT DO NOTHING;"

void store_begin(struct store *store)
{
	store_script(
		store,
		"BEGIN IMMEDIATE;"
		"CREATE TEMP TABLE IF NOT EXISTS touched_failures (id TEXT PRIMARY KEY) WITHOUT ROWID;"
		"CREATE TEMP TABLE IF NOT EXISTS touched_clusters (id TEXT PRIMARY KEY) WITHOUT ROWID;"
		"CREATE TEMP TRIGGER IF NOT EXISTS failure_added AFTER INSERT ON own_failures BEGIN" TOUCH(
			"failures",
			"new.id") " END;"
				  "CREATE TEMP TRIGGER IF NOT EXISTS failure_removed AFTER DELETE ON own_failures BEGIN" TOUCH(
					  "failures", "old.id")
					  TOUCH("clusters",
						"old.cluster_id") " END;"
								  "CREATE TEMP TRIGGER IF NOT EXISTS verdict_added AFTER INSERT ON verdicts BEGIN" TOUCH(
									  "failures",
									  "new.failure_id") " END");
}

static const char *const settling[] = {
	/* A verdict stands as long as its failure still prints that convolution. */
	"DELETE FROM verdicts WHERE failure_id" TOUCHED_FAILURES " AND NOT EXISTS ("
	" SELECT 1 FROM conv_cases c WHERE c.failure_id = verdicts.failure_id AND c.case_key = verdicts.case_key)",

	/* A confirming replay outweighs any text; a refuted cause is no candidate. */
	"DELETE FROM own_candidates WHERE failure_id" TOUCHED_FAILURES,
	"INSERT INTO own_candidates"
	" SELECT failure_id, row_number() OVER (PARTITION BY failure_id ORDER BY score DESC, cause),"
	"  cause, score, confidence, basis FROM ("
	"  SELECT failure_id, cause, score, confidence, basis FROM findings f WHERE failure_id" TOUCHED_FAILURES
	"   AND NOT EXISTS (SELECT 1 FROM verdicts v WHERE v.failure_id = f.failure_id AND v.cause = f.cause"
	"    AND v.verdict IN ('confirmed', 'refuted'))"
	"  UNION SELECT failure_id, cause, 1000, 'confirmed', 'replay' FROM verdicts"
	"   WHERE failure_id" TOUCHED_FAILURES " AND verdict = 'confirmed')",

	"UPDATE own_failures SET (cause, confidence, basis) = ("
	" SELECT coalesce(max(cause), 'unknown'), max(confidence), max(basis) FROM own_candidates"
	" WHERE failure_id = own_failures.id AND rank = 1) WHERE id" TOUCHED_FAILURES,

	"INSERT OR IGNORE INTO touched_clusters SELECT cluster_id FROM own_failures WHERE id" TOUCHED_FAILURES,
	"DELETE FROM clusters WHERE id" TOUCHED_CLUSTERS
	" AND NOT EXISTS (SELECT 1 FROM own_failures WHERE cluster_id = clusters.id)",

	"UPDATE clusters SET"
	" (document_count, failure_count, primary_count, first_seen, last_seen, solved_count) = ("
	"  SELECT count(DISTINCT document_id), count(*), sum(is_primary), min(time), max(time),"
	"   count(DISTINCT CASE WHEN confidence = 'confirmed' THEN document_id END)"
	"  FROM own_failures WHERE cluster_id = clusters.id),"
	" convolution_count = (SELECT count(*) FROM own_failures f JOIN conv_cases c ON c.failure_id = f.id"
	"  WHERE cluster_id = clusters.id),"
	" cause = (SELECT cause FROM own_failures WHERE cluster_id = clusters.id GROUP BY cause"
	"  ORDER BY cause = 'unknown', count(DISTINCT document_id) DESC, sum(confidence = 'confirmed') DESC, cause LIMIT 1),"
	" (guess, guess_count) = (SELECT cause, count(DISTINCT document_id) FROM own_failures"
	"  WHERE cluster_id = clusters.id AND confidence = 'confirmed' GROUP BY cause ORDER BY 2 DESC, cause LIMIT 1)"
	" WHERE id" TOUCHED_CLUSTERS,

	"DELETE FROM touched_failures; DELETE FROM touched_clusters; COMMIT",
};

void store_settle(struct store *store)
{
	for (size_t i = 0; i < ARRAY_SIZE(settling); i++)
		store_script(store, settling[i]);
}
