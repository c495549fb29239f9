#include "diagnose/diagnosis.h"

#include <stdlib.h>

enum {
	EVIDENCE_TEXT_LIMIT = 400
};

void diagnosis_add(struct diagnosis *diagnosis, struct evidence evidence, struct span text)
{
	struct evidence *slot = NULL;

	for (size_t i = 0; !slot && i < diagnosis->evidence_count; i++) {
		struct evidence *known = &diagnosis->evidence[i];

		if (same_text(known->cause, evidence.cause) &&
		    same_text(known->rule, evidence.rule) &&
		    (known->weight < 0) == (evidence.weight < 0))
			slot = known;
	}
	if (slot && abs(slot->weight) >= abs(evidence.weight))
		return;
	if (!slot)
		slot = ARENA_PUSH(diagnosis->arena, diagnosis->evidence, diagnosis->evidence_count);
	*slot = evidence;
	slot->text = arena_copy(diagnosis->arena, span_clip(span_trim(text), EVIDENCE_TEXT_LIMIT));
}

static struct finding sum_up(const struct diagnosis *diagnosis, const char *cause)
{
	struct finding finding = {.cause = cause};
	int heaviest = 0;

	for (size_t i = 0; i < diagnosis->evidence_count; i++) {
		const struct evidence *evidence = &diagnosis->evidence[i];

		if (!same_text(evidence->cause, cause))
			continue;
		finding.score += evidence->weight;
		finding.confirmed |= evidence->proof;
		if (evidence->weight > heaviest) {
			heaviest = evidence->weight;
			finding.basis = evidence->from_discussion ? "thread" : "log";
		}
	}
	return finding;
}

void diagnosis_conclude(struct diagnosis *diagnosis)
{
	size_t proofs = 0;

	for (size_t i = 0; i < diagnosis->evidence_count; i++) {
		const char *cause = diagnosis->evidence[i].cause;
		size_t first = 0;

		while (!same_text(diagnosis->evidence[first].cause, cause))
			first++;
		struct finding finding = sum_up(diagnosis, cause);
		if (first < i || finding.score <= 0)
			continue;
		*ARENA_PUSH(diagnosis->arena, diagnosis->findings, diagnosis->finding_count) =
			finding;
		proofs += finding.confirmed;
	}
	for (size_t i = 0; proofs > 1 && i < diagnosis->finding_count; i++)
		diagnosis->findings[i].confirmed = false;
}
