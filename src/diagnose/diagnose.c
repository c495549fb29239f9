#include "diagnose/diagnose.h"

#include "diagnose/discussion.h"

enum {
	DEFAULT_WEIGHT = 10,
	PROOF_WEIGHT = 60,
	HINT_WEIGHT = 25, /* the most that a line gives a neighbour which it does not prove */
	PROOF_REACH = 300,
	FAILURES_OF_ONE_RUN = 2
};

static int weight_of(const struct rule *rule)
{
	return rule_number(rule, "weight",
			   rule_is(rule, "proof", "yes") ? PROOF_WEIGHT : DEFAULT_WEIGHT);
}

static void add_own_words(struct diagnosis *diagnosis, const struct failure *failure,
			  const struct rule *rule)
{
	if (!rule || !rule_get(rule, "cause"))
		return;
	struct evidence evidence = {.cause = rule_get(rule, "cause"),
				    .rule = rule->id,
				    .line = failure->line,
				    .weight = weight_of(rule),
				    .proof = rule_is(rule, "proof", "yes")};
	diagnosis_add(diagnosis, evidence, span_of(failure->text));
}

/* A file full of failures holds many runs, and one run's trouble says nothing of another's. */
static bool is_crowded_out(const struct document *document, const struct failure *failure,
			   const struct clue *clue)
{
	int64_t from = clue->line < failure->line ? clue->line : failure->line;
	int64_t to = clue->line < failure->line ? failure->line : clue->line;
	size_t between = 0;

	for (size_t i = 0; i < document->failure_count; i++)
		between += document->failures[i]->line > from && document->failures[i]->line < to;
	return between > FAILURES_OF_ONE_RUN;
}

static bool is_in_reach(const struct document *document, const struct failure *failure,
			const struct clue *clue)
{
	if (document_is_thread(document))
		return clue->post == failure->post ||
		       document->posts[clue->post].voice != VOICE_OTHER;
	return failure->line - clue->last_line <= CLUE_REACH_BEFORE &&
	       clue->line - failure->line <= CLUE_REACH_AFTER &&
	       !is_crowded_out(document, failure, clue);
}

/* Proof must come just before the failure, in the same process. */
static bool is_proof(const struct document *document, const struct failure *failure,
		     const struct clue *clue)
{
	if (!rule_is(clue->rule, "explains", "proof") || clue->post != failure->post ||
	    clue->line > failure->line || failure->line - clue->last_line > PROOF_REACH)
		return false;
	if (clue->rank != RANK_UNKNOWN && failure->rank != RANK_UNKNOWN &&
	    clue->rank != failure->rank)
		return false;
	/* A traceback in between ended that process: this is a later run in the same file. */
	for (size_t i = 0; i < document->failure_count; i++) {
		const struct failure *other = document->failures[i];

		if (other->frame_count && other->rank == failure->rank &&
		    other->line >= clue->last_line && other->line < failure->line)
			return false;
	}
	return true;
}

static void add_clues(struct diagnosis *diagnosis, const struct document *document,
		      const struct failure *failure)
{
	for (size_t i = 0; i < document->clue_count; i++) {
		const struct clue *clue = &document->clues[i];
		struct evidence evidence = {.cause = rule_get(clue->rule, "cause"),
					    .rule = clue->rule->id,
					    .line = clue->line,
					    .weight = weight_of(clue->rule)};

		if (!evidence.cause || !is_in_reach(document, failure, clue))
			continue;
		evidence.proof = is_proof(document, failure, clue);
		if (!evidence.proof && evidence.weight > HINT_WEIGHT)
			evidence.weight = HINT_WEIGHT;
		diagnosis_add(diagnosis, evidence, span_of(clue->text));
	}
}

struct diagnosis diagnose(const struct document *document, const struct failure *failure,
			  struct matcher *matcher, struct arena *arena)
{
	struct diagnosis diagnosis = {.arena = arena};

	add_own_words(&diagnosis, failure, failure->rule);
	if (failure->status)
		add_own_words(&diagnosis, failure,
			      ruleset_find(matcher->rules, RULE_STATUS, failure->status));
	if (failure_has(failure, "symptom") || failure->role == ROLE_WRAPPER ||
	    failure->role == ROLE_CUT_OFF)
		add_clues(&diagnosis, document, failure);
	if (failure == document->primary && document_is_thread(document))
		discussion_read(&diagnosis, document, matcher);
	diagnosis_conclude(&diagnosis);
	return diagnosis;
}
