/* A convolution in cuDNN's terms, and the two ways of putting it to cuDNN. Neither needs a GPU. */
#ifndef CUTRIAGE_WORKER_PROBLEM_H
#define CUTRIAGE_WORKER_PROBLEM_H

#include "worker/result.h"

struct problem {
	struct conv conv;
	cudnnDataType_t data_type, compute_type;
	bool channels_last;
};

/* False if `key` is not a whole convolution of a known type and layout. */
bool problem_init(struct problem *problem, const char *key);

/* Sets the legacy API's descriptors and asks for the output's sizes. */
void legacy_check(const struct problem *problem, struct result *result);

/*
 * Builds the graph of one direction, then counts the engine configurations that the heuristics
 * offer for the GPU that `device_json` describes, and finds the least workspace among them.
 */
void graph_plan(const struct problem *problem, const char *direction, const char *device_json,
		struct result *result);

#endif
