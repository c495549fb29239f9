#include "format/html.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum {
	NAME_LIMIT = 12,
	TAG_LIMIT = 2048
};

static const char block_tags[] =
	" p div br hr li ul ol tr table blockquote details summary aside h1 h2 h3 h4 h5 h6 ";
static const char inline_tags[] =
	" a b i u s em strong code span img sub sup del kbd td th thead tbody small font ";

static const struct {
	const char *name;
	uint32_t code;
} entities[] = {{"lt", '<'},       {"gt", '>'},       {"amp", '&'},      {"quot", '"'},
		{"apos", '\''},    {"nbsp", ' '},     {"lsquo", 0x2018}, {"rsquo", 0x2019},
		{"ldquo", 0x201c}, {"rdquo", 0x201d}, {"ndash", 0x2013}, {"mdash", 0x2014},
		{"hellip", 0x2026}};

static void end_line(struct strbuf *out)
{
	if (out->len && out->buf[out->len - 1] != '\n')
		strbuf_addch(out, '\n');
}

/* These two return the length that they took from `html`, or 0 if it is ordinary text. */
static size_t read_tag(struct strbuf *out, struct span html)
{
	const char *close = memchr(html.p, '>', html.n < TAG_LIMIT ? html.n : TAG_LIMIT);
	const char *at = html.p + 1;
	char name[NAME_LIMIT + 2] = " ";
	size_t length = 1;

	if (!close)
		return 0;
	for (at += *at == '/'; length < NAME_LIMIT && isalnum((unsigned char)*at); at++)
		name[length++] = (char)tolower((unsigned char)*at);
	name[length] = ' ';
	if (!isspace((unsigned char)*at) && *at != '/' && *at != '>')
		return 0;

	bool is_pre = same_text(name, " pre ");
	size_t taken = (size_t)(close - html.p) + 1;
	if (!is_pre && !strstr(block_tags, name))
		return strstr(inline_tags, name) ? taken : 0;
	end_line(out);
	if (is_pre)
		strbuf_addstr(out, "```\n");
	return taken + (taken < html.n && close[1] == '\n');
}

static size_t read_entity(struct strbuf *out, struct span html)
{
	const char *close = memchr(html.p, ';', html.n < NAME_LIMIT ? html.n : NAME_LIMIT);
	char name[NAME_LIMIT], *end;
	uint32_t code = 0;

	if (!close)
		return 0;
	snprintf(name, sizeof(name), "%.*s", SPAN_ARG(span_between(html.p + 1, close)));
	if (name[0] == '#') {
		bool hex = name[1] == 'x' || name[1] == 'X';
		code = (uint32_t)strtoul(name + 1 + hex, &end, hex ? 16 : 10);
		code = *end ? 0 : code;
	}
	for (size_t i = 0; i < ARRAY_SIZE(entities); i++)
		if (same_text(name, entities[i].name))
			code = entities[i].code;
	if (!code)
		return 0;
	utf8_encode(out, code);
	return (size_t)(close - html.p) + 1;
}

struct span html_to_text(struct arena *arena, struct span html)
{
	struct strbuf out = {0};

	while (html.n) {
		size_t taken = *html.p == '<'   ? read_tag(&out, html)
			       : *html.p == '&' ? read_entity(&out, html)
						: 0;

		if (!taken) {
			for (taken = 1;
			     taken < html.n && html.p[taken] != '<' && html.p[taken] != '&';
			     taken++)
				;
			strbuf_add(&out, (struct span){html.p, taken});
		}
		html = span_skip(html, taken);
	}
	struct span text = {arena_copy(arena, strbuf_span(&out)), out.len};
	strbuf_release(&out);
	return text;
}
