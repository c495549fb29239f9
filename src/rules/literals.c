#include "rules/literals.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

struct reader {
	struct arena *arena;
	const char *at;
	bool lost; /* met syntax that could change what the rest means */
};

enum repeat {
	ONCE,
	OPTIONAL,
	AT_LEAST_ONCE
};

static struct literals read_alternatives(struct reader *reader);

static size_t shortest(struct literals set)
{
	size_t least = set.count ? SIZE_MAX : 0;

	for (size_t i = 0; i < set.count; i++)
		if (strlen(set.at[i]) < least)
			least = strlen(set.at[i]);
	return least;
}

/* Longer strings are rarer, so they let less through. */
static void prefer(struct literals *best, struct literals other)
{
	if (shortest(other) >= LITERAL_MIN_LENGTH && shortest(other) > shortest(*best))
		*best = other;
}

static void end_run(struct reader *reader, struct strbuf *run, struct literals *best)
{
	struct literals one = {0};

	if (run->len >= LITERAL_MIN_LENGTH) {
		*ARENA_PUSH(reader->arena, one.at, one.count) =
			arena_copy(reader->arena, strbuf_span(run));
		prefer(best, one);
	}
	strbuf_clear(run);
}

static enum repeat read_repeat(struct reader *reader)
{
	const char *at = reader->at;
	enum repeat repeat;

	if (*at == '{') {
		size_t length = strspn(at + 1, "0123456789, ");
		if (!length || at[1 + length] != '}')
			return ONCE;
		/* "{,3}" is a repeat in some PCRE2 releases and text in others. */
		reader->lost |= !isdigit((unsigned char)at[1]);
		repeat = at[1] == '0' ? OPTIONAL : AT_LEAST_ONCE;
		at += length + 2;
	} else if (*at == '?' || *at == '*' || *at == '+') {
		repeat = *at++ == '+' ? AT_LEAST_ONCE : OPTIONAL;
	} else {
		return ONCE;
	}
	reader->at = at + (*at == '?' || *at == '+');
	return repeat;
}

static void skip_class(struct reader *reader)
{
	const char *at = reader->at + 1;

	at += *at == '^';
	at += *at == ']';
	while (*at && *at != ']') {
		const char *posix_end = at[0] == '[' && at[1] == ':' ? strstr(at, ":]") : NULL;

		reader->lost |= at[0] == '\\' && (at[1] == 'Q' || at[1] == 'c');
		if (posix_end && posix_end + 1 == strchr(at, ']'))
			at = posix_end + 2;
		else
			at += at[0] == '\\' && at[1] ? 2 : 1;
	}
	reader->at = at + (*at != '\0');
}

/* Steps over what opens a group. False if its contents are not part of the match. */
static bool read_group_opening(struct reader *reader)
{
	const char *at = ++reader->at;

	reader->lost |= *at == '*';
	if (*at++ != '?')
		return true;
	bool behind = at[0] == '<' && (at[1] == '=' || at[1] == '!');
	if (behind || *at == '=' || *at == '!') {
		reader->at = at + 1 + behind;
		return false;
	}
	if (*at == '<') {
		at += strcspn(at, ">");
	} else {
		at += strspn(at, "ims-");
		reader->lost |= !strchr(":>|)", *at);
	}
	reader->at = at + (*at && *at != ')');
	return true;
}

static struct literals read_group(struct reader *reader)
{
	bool consumes = read_group_opening(reader);
	struct literals inside = read_alternatives(reader);

	reader->at += *reader->at == ')';
	return consumes ? inside : (struct literals){0};
}

/* Reads anything but a group. Gives the character if that is all it can match. */
static struct span read_atom(struct reader *reader)
{
	const char *at = reader->at;
	uint32_t code = 0;

	if (*at == '[') {
		skip_class(reader);
		return SPAN_NONE;
	}
	bool escaped = at[0] == '\\' && at[1];
	at += escaped;
	size_t length = utf8_decode((struct span){at, strnlen(at, 4)}, &code);
	reader->at = at + (length ? length : 1);
	if (escaped && isalnum((unsigned char)*at)) {
		reader->lost |= !strchr("dDwWsShHvVbBAzZKRntr", *at);
		return SPAN_NONE;
	}
	/* Outside ASCII, trust only the East Asian scripts, which have no case. */
	bool caseless = (code >= 0x3000 && code <= 0x9fff) || (code >= 0xac00 && code <= 0xd7a3);
	if (!length || (code >= 0x80 && !caseless) || (!escaped && strchr(".^$", *at)))
		return SPAN_NONE;
	return (struct span){at, length};
}

static struct literals read_sequence(struct reader *reader)
{
	struct literals best = {0};
	struct strbuf run = {0};

	while (*reader->at && *reader->at != '|' && *reader->at != ')' && !reader->lost) {
		struct literals inside = {0};
		struct span character = SPAN_NONE;

		if (*reader->at == '(')
			inside = read_group(reader);
		else
			character = read_atom(reader);
		enum repeat repeat = read_repeat(reader);
		for (size_t i = 0; repeat != OPTIONAL && i < character.n; i++)
			strbuf_addch(&run, (char)tolower((unsigned char)character.p[i]));
		if (!character.n || repeat != ONCE)
			end_run(reader, &run, &best);
		if (repeat != OPTIONAL)
			prefer(&best, inside);
	}
	end_run(reader, &run, &best);
	strbuf_release(&run);
	return best;
}

static struct literals read_alternatives(struct reader *reader)
{
	struct literals all = {0};
	bool covered = true;

	for (;; reader->at++) {
		struct literals branch = read_sequence(reader);

		covered = covered && branch.count;
		for (size_t i = 0; i < branch.count; i++)
			*ARENA_PUSH(reader->arena, all.at, all.count) = branch.at[i];
		if (*reader->at != '|')
			return covered ? all : (struct literals){0};
	}
}

struct literals literals_required(struct arena *arena, const char *pattern)
{
	struct reader reader = {arena, pattern, false};
	struct literals required = read_alternatives(&reader);

	return reader.lost ? (struct literals){0} : required;
}
