/* The HTML of a forum post, as text. */
#ifndef CUTRIAGE_FORMAT_HTML_H
#define CUTRIAGE_FORMAT_HTML_H

#include "base/arena.h"

/*
 * Drops tags, decodes entities once, and puts <pre> blocks between Markdown fences. What only
 * looks like a tag, such as Python's "<module>", stays.
 */
struct span html_to_text(struct arena *arena, struct span html);

#endif
