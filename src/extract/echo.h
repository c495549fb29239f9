/* Adds failures to a document, counting the echoes of one failure as its occurrences. */
#ifndef CUTRIAGE_EXTRACT_ECHO_H
#define CUTRIAGE_EXTRACT_ECHO_H

#include "extract/document.h"

enum {
	FAILURE_LIMIT = 500
};

/* False if echo_add_failure() will make no use of what extract/place.h would find out. */
bool echo_needs_place(const struct document *document, const struct failure *failure,
		      int64_t first_line);

/*
 * Takes ownership of `failure`. `first_line` is where its traceback began. False if it was
 * dropped because the document already has FAILURE_LIMIT of its sort: cuDNN's, or the others.
 */
bool echo_add_failure(struct document *document, struct failure *failure, int64_t first_line);

#endif
