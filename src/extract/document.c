#include "extract/document.h"

#include <stdio.h>
#include <stdlib.h>

enum {
	CLUE_LIMIT = 4096
};

const char *const fact_names[FACT_COUNT] = {
	[FACT_GPU] = "gpu",     [FACT_CAPABILITY] = "capability", [FACT_CUDA] = "cuda",
	[FACT_CUDNN] = "cudnn", [FACT_DRIVER] = "driver",         [FACT_HOST] = "host"};

void document_free(struct document *document)
{
	if (!document)
		return;
	for (size_t i = 0; i < document->failure_count; i++)
		failure_free(document->failures[i]);
	arena_release(&document->arena);
	free(document);
}

void document_drop_failure(struct document *document, size_t index)
{
	failure_free(document->failures[index]);
	for (document->failure_count--; index < document->failure_count; index++)
		document->failures[index] = document->failures[index + 1];
}

static struct clue *latest_clue(struct document *document, const struct rule *rule)
{
	for (size_t i = document->clue_count; i--;)
		if (document->clues[i].rule == rule)
			return &document->clues[i];
	return NULL;
}

static bool is_spent(const struct document *document, const struct clue *clue)
{
	size_t count = document->failure_count;

	if (document_is_thread(document))
		return false;
	return !count || document->failures[count - 1]->last_line + CLUE_REACH_AFTER < clue->line;
}

void document_add_clue(struct document *document, const struct rule *rule, const struct line *line)
{
	struct clue clue = {
		.rule = rule, .line = line->number, .rank = line->rank, .post = line->post};
	struct clue *slot = latest_clue(document, rule);

	if (slot && line_is_quoted(line))
		return;
	if (slot && slot->post == clue.post && clue.line - slot->last_line <= CLUE_REACH_AFTER) {
		slot->last_line = clue.line;
		if (slot->rank != clue.rank)
			slot->rank = RANK_UNKNOWN;
		return;
	}
	/* Reusing the slot keeps memory flat in a log that warns for ever. */
	if (!slot || (!is_spent(document, slot) && document->clue_count < CLUE_LIMIT))
		slot = ARENA_PUSH(&document->arena, document->clues, document->clue_count);
	*slot = clue;
	slot->last_line = clue.line;
	struct span text = span_clip(span_trim(line->text), sizeof(slot->text) - 1);
	snprintf(slot->text, sizeof(slot->text), "%.*s", SPAN_ARG(text));
}
