/* The sentences of a thread that name a cause or tell how a fix went. */
#ifndef CUTRIAGE_DIAGNOSE_SENTENCE_H
#define CUTRIAGE_DIAGNOSE_SENTENCE_H

#include "extract/document.h"
#include "rules/matcher.h"

enum cue {
	CUE_SOLVED = 1 << 0,   /* "that fixed it", "it turned out that" */
	CUE_UNSOLVED = 1 << 1, /* "tried it, no change" */
	CUE_DOUBT = 1 << 2,    /* a question, a guess or a suggestion */
	CUE_BYSTANDER = 1 << 3 /* "same here", "worked for me" */
};

struct sentence {
	struct span text; /* borrowed from the document */
	int64_t line;
	size_t post;
	size_t paragraph; /* counts the lines that people wrote, through the whole thread */
	unsigned cues;
	const struct rule **topics;
	size_t topic_count;
};

struct sentences {
	struct sentence *at;
	size_t count;
};

/* Quotations and what machines printed are left out. */
struct sentences sentences_read(const struct document *document, struct matcher *matcher,
				struct arena *arena);

#endif
