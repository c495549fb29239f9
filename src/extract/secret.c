#include "extract/secret.h"

#define MASK "[secret]"

static void mask(struct matcher *matcher, struct strbuf *text)
{
	for_each_rule (rule, matcher->rules, RULE_SECRET)
		matcher_replace(matcher, rule, text, MASK);
}

struct span secret_mask_line(struct matcher *matcher, struct strbuf *room, struct span line)
{
	if (!matcher_first(matcher, RULE_SECRET, NO_STATE, line))
		return line;
	strbuf_clear(room);
	strbuf_add(room, line);
	mask(matcher, room);
	return strbuf_span(room);
}

const char *secret_mask_copy(struct matcher *matcher, struct arena *arena, const char *text)
{
	struct strbuf copy = {0};

	if (!text)
		return NULL;
	strbuf_addstr(&copy, text);
	mask(matcher, &copy);
	return strbuf_finish(&copy, arena).p;
}
