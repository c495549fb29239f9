#include "extract/failure.h"

#include <stdlib.h>

struct failure *failure_new(void)
{
	struct failure *failure = xcalloc(1, sizeof(*failure));

	failure->message = "";
	failure->rank = RANK_UNKNOWN;
	failure->occurrences = 1;
	return failure;
}

void failure_free(struct failure *failure)
{
	if (failure)
		arena_release(&failure->arena);
	free(failure);
}

const char *failure_setting(const struct failure *failure, const char *key)
{
	return failure->rule ? rule_get(failure->rule, key) : NULL;
}

bool failure_has(const struct failure *failure, const char *flag)
{
	return same_text(failure_setting(failure, flag), "yes");
}

const char *failure_kind(const struct failure *failure)
{
	if (!failure->rule || failure->rule->kind != RULE_FAILURE)
		return NULL;
	const char *kind = rule_get(failure->rule, "kind");
	return kind ? kind : failure->rule->id;
}

bool failure_is_cudnn(const struct failure *failure)
{
	return failure->status || failure_has(failure, "cudnn");
}

void failure_take_frames(struct failure *failure, const struct failure *from)
{
	struct arena *arena = &failure->arena;

	failure->frame_count = from->frame_count;
	failure->frames = arena_alloc(arena, from->frame_count * sizeof(*failure->frames));
	for (size_t i = 0; i < from->frame_count; i++) {
		struct frame *frame = &failure->frames[i];

		*frame = from->frames[i];
		frame->file = arena_copy_or_null(arena, span_of(frame->file));
		frame->function = arena_copy_or_null(arena, span_of(frame->function));
		frame->source = arena_copy_or_null(arena, span_of(frame->source));
	}
}
