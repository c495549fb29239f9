/* One file, from bytes to analysed documents. Runs on a reading thread. */
#ifndef CUTRIAGE_INDEX_READER_H
#define CUTRIAGE_INDEX_READER_H

#include "index/queue.h"

/* Sends each document, and then the finished job, to `queue`. */
void reader_run(struct job *job, struct matcher *matcher, struct queue *queue);

#endif
