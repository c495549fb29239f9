/* The kinds of rule, and the settings that each takes. */
#ifndef CUTRIAGE_RULES_KINDS_H
#define CUTRIAGE_RULES_KINDS_H

#include "base/error.h"
#include "rules/rule.h"

/* The prefilter in front of a kind. */
enum rule_filter {
	FILTER_NONE,
	FILTER_LINES,
	FILTER_PROSE,
	FILTER_GLANCE, /* for a first look at a text file: is it a page, and can it hold a failure?
			*/
	FILTER_POST,
	FILTER_DUMP,
	FILTER_SNIPPET, /* for short texts, each scanned on its own */
	FILTER_COUNT
};

struct kind {
	const char *name;
	bool is_table;   /* has no pattern */
	bool first_wins; /* only the first rule that matches counts, so order matters */
	enum rule_filter filter;
	/*
	 * "KEY" takes any text, "KEY=#" a number, "KEY=a|b" one of those. In front, "!" means that
	 * it is required, and then "*" that it may be repeated.
	 */
	const char *settings[13];
};

extern const struct kind rule_kinds[RULE_KIND_COUNT];

static inline const struct kind *kind_of(enum rule_kind kind)
{
	return &rule_kinds[kind];
}

/* True if a failure can begin with a line that a rule of this kind matches. */
static inline bool kind_begins_failure(enum rule_kind kind)
{
	return kind >= RULE_SEAM && kind <= RULE_FAILURE;
}

static inline bool kind_is_in(enum rule_kind kind, enum rule_filter filter)
{
	return kind_of(kind)->filter == filter ||
	       (filter == FILTER_GLANCE && kind_begins_failure(kind));
}

/* False if all that counts is whether a rule matches, not where or with what groups. */
bool kind_uses_match(enum rule_kind kind);

/* False if no kind has that name. */
bool kind_find(struct span name, enum rule_kind *kind);

/* Refuses unknown, repeated, missing and ill-formed settings, naming the file and line. */
int kind_validate(const struct rule *rule, struct error *error);

#endif
