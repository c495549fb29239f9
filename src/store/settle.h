/* Transactions that change failures, and the derived rows that must follow them. */
#ifndef CUTRIAGE_STORE_SETTLE_H
#define CUTRIAGE_STORE_SETTLE_H

#include "store/store.h"

/* Starts a write transaction, and notes from then on which failures and clusters are touched. */
void store_begin(struct store *store);

/* Ranks the causes of the touched failures, recounts their clusters, and commits. */
void store_settle(struct store *store);

#endif
