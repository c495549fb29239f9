/* The causes that a document's own text supports for one failure, and why. */
#ifndef CUTRIAGE_DIAGNOSE_DIAGNOSIS_H
#define CUTRIAGE_DIAGNOSE_DIAGNOSIS_H

#include "base/arena.h"

struct evidence {
	const char *cause, *rule, *text;
	int64_t line;
	int weight; /* below zero if it speaks against the cause */
	bool proof;
	bool from_discussion; /* something a person wrote, not the machine */
};

struct finding {
	const char *cause;
	int score;
	bool confirmed;
	const char *basis; /* "log" or "thread" */
};

struct diagnosis {
	struct arena *arena; /* the caller's; holds all of the below */
	struct evidence *evidence;
	size_t evidence_count;
	struct finding *findings; /* causes with a positive score, in no order */
	size_t finding_count;
};

/* Adds evidence and copies `text`. Of equals in cause and rule, only the weightiest is kept. */
void diagnosis_add(struct diagnosis *diagnosis, struct evidence evidence, struct span text);

/* Sums the evidence into findings. Where two causes both claim proof, neither is confirmed. */
void diagnosis_conclude(struct diagnosis *diagnosis);

#endif
