#include "rules/rule.h"

bool rule_key_is_pattern(const char *key)
{
	return same_text(key, "match") || same_text(key, "yes") || same_text(key, "no") ||
	       same_text(key, "gives");
}

int rule_number(const struct rule *rule, const char *key, int fallback)
{
	int64_t number;
	return span_to_int(span_of(rule_get(rule, key)), &number) ? (int)number : fallback;
}
