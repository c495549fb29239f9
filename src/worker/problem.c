#include "worker/problem.h"

/* As in PyTorch, the 16-bit types compute in float. */
static const struct {
	const char *name;
	cudnnDataType_t data, compute;
} types[] = {
	{"float", CUDNN_DATA_FLOAT, CUDNN_DATA_FLOAT},
	{"half", CUDNN_DATA_HALF, CUDNN_DATA_FLOAT},
	{"bfloat16", CUDNN_DATA_BFLOAT16, CUDNN_DATA_FLOAT},
	{"double", CUDNN_DATA_DOUBLE, CUDNN_DATA_DOUBLE},
};

bool problem_init(struct problem *problem, const char *key)
{
	if (!conv_parse_key(&problem->conv, key))
		return false;
	problem->channels_last = same_text(problem->conv.layout, "nhwc");
	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		if (same_text(types[i].name, problem->conv.dtype)) {
			problem->data_type = types[i].data;
			problem->compute_type = types[i].compute;
			return problem->channels_last || same_text(problem->conv.layout, "nchw");
		}
	}
	return false;
}
