/* The syntax of a .rules file. */
#ifndef CUTRIAGE_RULES_PARSE_H
#define CUTRIAGE_RULES_PARSE_H

#include "base/error.h"
#include "rules/rule.h"

struct rule_list {
	struct rule *rules;
	size_t count;
};

/* Appends the rules of one file to `list`, uncompiled. All memory comes from `arena`. */
int rules_parse(struct rule_list *list, struct arena *arena, const char *file, struct span text,
		struct error *error);

#endif
