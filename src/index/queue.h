/* Carries results from the reading threads to the one that writes. Bounded, so memory is too. */
#ifndef CUTRIAGE_INDEX_QUEUE_H
#define CUTRIAGE_INDEX_QUEUE_H

#include <pthread.h>

#include "store/files.h"

enum {
	QUEUE_SIZE = 16
};

struct job {
	const char *path; /* as the file system spells it */
	struct file_record record;
	struct strbuf warnings;
	bool started; /* for the writer: its old rows are gone */
};

/* A reader owns a job until it sends JOB_DONE or JOB_UNREADABLE. */
struct message {
	enum {
		JOB_DOCUMENT,
		JOB_DONE,
		JOB_UNREADABLE
	} type;
	struct job *job;
	struct analysis analysis; /* with JOB_DOCUMENT; the receiver frees the document */
};

struct queue {
	pthread_mutex_t lock;
	pthread_cond_t not_full, not_empty;
	struct message messages[QUEUE_SIZE];
	size_t first, count;
};

void queue_init(struct queue *queue);
void queue_release(struct queue *queue);

/* Both wait until they can. */
void queue_put(struct queue *queue, struct message message);
struct message queue_take(struct queue *queue);

#endif
