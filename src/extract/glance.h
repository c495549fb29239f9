/* Most logs hold no failure. Showing that takes far fewer rules than reading them does. */
#ifndef CUTRIAGE_EXTRACT_GLANCE_H
#define CUTRIAGE_EXTRACT_GLANCE_H

#include "rules/matcher.h"

/*
 * False only if the extractor would find no failure in `log`, which is whole and clean, and is what
 * the sieve of FILTER_GLANCE has last scanned.
 */
bool glance_may_fail(struct matcher *matcher, struct span log);

#endif
