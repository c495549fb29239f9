#include <string.h>

#include "worker/problem.h"

enum {
	CONFIGURATION_LIMIT = 256,
	DESCRIPTOR_LIMIT = 2 * CONFIGURATION_LIMIT + 16,
	ALIGNMENT = 16
};

static const struct direction {
	const char *name;
	cudnnBackendDescriptorType_t type;
	cudnnBackendAttributeName_t x, w, y, conv, alpha, beta;
} directions[] = {
#define ATTR(name) CUDNN_ATTR_OPERATION_CONVOLUTION_##name
	{"forward", CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR, ATTR(FORWARD_X),
	 ATTR(FORWARD_W), ATTR(FORWARD_Y), ATTR(FORWARD_CONV_DESC), ATTR(FORWARD_ALPHA),
	 ATTR(FORWARD_BETA)},
	{"backward-data", CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR,
	 ATTR(BWD_DATA_DX), ATTR(BWD_DATA_W), ATTR(BWD_DATA_DY), ATTR(BWD_DATA_CONV_DESC),
	 ATTR(BWD_DATA_ALPHA), ATTR(BWD_DATA_BETA)},
	{"backward-filter", CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR,
	 ATTR(BWD_FILTER_X), ATTR(BWD_FILTER_DW), ATTR(BWD_FILTER_DY), ATTR(BWD_FILTER_CONV_DESC),
	 ATTR(BWD_FILTER_ALPHA), ATTR(BWD_FILTER_BETA)},
#undef ATTR
};

struct planner {
	const struct problem *problem;
	struct result *result;
	cudnnBackendDescriptor_t descriptors[DESCRIPTOR_LIMIT]; /* all that were made, to destroy */
	size_t count;
};

static cudnnBackendDescriptor_t create(struct planner *planner, cudnnBackendDescriptorType_t type)
{
	cudnnBackendDescriptor_t descriptor = NULL;

	SET_UP(planner->result, cudnnBackendCreateDescriptor(type, &descriptor));
	if (descriptor)
		planner->descriptors[planner->count++] = descriptor;
	return descriptor;
}

static void set(struct planner *planner, cudnnBackendDescriptor_t descriptor,
		cudnnBackendAttributeName_t name, cudnnBackendAttributeType_t type,
		const void *value)
{
	SET_UP(planner->result, cudnnBackendSetAttribute(descriptor, name, type, 1, value));
}

static void set_dims(struct planner *planner, cudnnBackendDescriptor_t descriptor,
		     cudnnBackendAttributeName_t name, const struct dims *dims)
{
	ASK(planner->result, cudnnBackendSetAttribute(descriptor, name, CUDNN_TYPE_INT64,
						      (int64_t)dims->count, dims->at));
}

static void set_part(struct planner *planner, cudnnBackendDescriptor_t descriptor,
		     cudnnBackendAttributeName_t name, cudnnBackendDescriptor_t part)
{
	set(planner, descriptor, name, CUDNN_TYPE_BACKEND_DESCRIPTOR, &part);
}

static struct dims packed_strides(struct planner *planner, const struct dims *sizes)
{
	struct dims strides = {.count = sizes->count};
	int64_t step = 1;

	for (size_t i = sizes->count; i--;) {
		/* Channels-last runs C, then the spatial axes from the last, then N. */
		size_t axis = !planner->problem->channels_last || !i ? i
			      : i == sizes->count - 1                ? 1
								     : i + 1;

		strides.at[axis] = step;
		if (__builtin_mul_overflow(step, sizes->at[axis] > 1 ? sizes->at[axis] : 1, &step))
			result_end(planner->result, "error", "a tensor has over 2^63 elements");
	}
	return strides;
}

static cudnnBackendDescriptor_t make_tensor(struct planner *planner, const struct dims *sizes,
					    int64_t id)
{
	cudnnBackendDescriptor_t tensor = create(planner, CUDNN_BACKEND_TENSOR_DESCRIPTOR);
	struct dims strides = packed_strides(planner, sizes);

	set(planner, tensor, CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE,
	    &planner->problem->data_type);
	set(planner, tensor, CUDNN_ATTR_TENSOR_UNIQUE_ID, CUDNN_TYPE_INT64, &id);
	set(planner, tensor, CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, CUDNN_TYPE_INT64,
	    &(int64_t){ALIGNMENT});
	set_dims(planner, tensor, CUDNN_ATTR_TENSOR_DIMENSIONS, sizes);
	set_dims(planner, tensor, CUDNN_ATTR_TENSOR_STRIDES, &strides);
	ASK(planner->result, cudnnBackendFinalize(tensor));
	return tensor;
}

static cudnnBackendDescriptor_t make_convolution(struct planner *planner)
{
	const struct conv *conv = &planner->problem->conv;
	cudnnBackendDescriptor_t made = create(planner, CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR);

	set(planner, made, CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE,
	    &planner->problem->compute_type);
	set(planner, made, CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE,
	    &(cudnnConvolutionMode_t){CUDNN_CROSS_CORRELATION});
	set(planner, made, CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, CUDNN_TYPE_INT64,
	    &(int64_t){(int64_t)conv->stride.count});
	set_dims(planner, made, CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, &conv->padding);
	set_dims(planner, made, CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, &conv->padding);
	set_dims(planner, made, CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, &conv->stride);
	set_dims(planner, made, CUDNN_ATTR_CONVOLUTION_DILATIONS, &conv->dilation);
	ASK(planner->result, cudnnBackendFinalize(made));
	return made;
}

static cudnnBackendDescriptor_t make_graph(struct planner *planner,
					   const struct direction *direction)
{
	const struct conv *conv = &planner->problem->conv;
	struct dims output = conv_output(conv);
	cudnnBackendDescriptor_t operation = create(planner, direction->type);

	set_part(planner, operation, direction->x, make_tensor(planner, &conv->input, 'x'));
	set_part(planner, operation, direction->w, make_tensor(planner, &conv->weight, 'w'));
	set_part(planner, operation, direction->y, make_tensor(planner, &output, 'y'));
	set_part(planner, operation, direction->conv, make_convolution(planner));
	if (planner->problem->compute_type == CUDNN_DATA_DOUBLE) {
		set(planner, operation, direction->alpha, CUDNN_TYPE_DOUBLE, &(double){1});
		set(planner, operation, direction->beta, CUDNN_TYPE_DOUBLE, &(double){0});
	} else {
		set(planner, operation, direction->alpha, CUDNN_TYPE_FLOAT, &(float){1});
		set(planner, operation, direction->beta, CUDNN_TYPE_FLOAT, &(float){0});
	}
	ASK(planner->result, cudnnBackendFinalize(operation));

	cudnnBackendDescriptor_t graph = create(planner, CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR);
	set_part(planner, graph, CUDNN_ATTR_OPERATIONGRAPH_OPS, operation);
	ASK(planner->result, cudnnBackendFinalize(graph));
	return graph;
}

static cudnnBackendDescriptor_t make_device(struct planner *planner, const char *json)
{
	cudnnBackendDescriptor_t device = create(planner, CUDNN_BACKEND_DEVICEPROP_DESCRIPTOR);

	SET_UP(planner->result,
	       cudnnBackendSetAttribute(device, CUDNN_ATTR_DEVICEPROP_JSON_REPRESENTATION,
					CUDNN_TYPE_CHAR, (int64_t)strlen(json), json));
	SET_UP(planner->result, cudnnBackendFinalize(device));
	return device;
}

static void add_engines(struct planner *planner, cudnnBackendDescriptor_t graph,
			cudnnBackendDescriptor_t device, cudnnBackendHeurMode_t mode)
{
	struct result *result = planner->result;
	cudnnBackendDescriptor_t heuristics = create(planner, CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
	cudnnBackendDescriptor_t configurations[CONFIGURATION_LIMIT];
	int64_t count = 0;

	set_part(planner, heuristics, CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph);
	set_part(planner, heuristics, CUDNN_ATTR_ENGINEHEUR_DEVICEPROP, device);
	set(planner, heuristics, CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, &mode);
	SET_UP(result, cudnnBackendFinalize(heuristics));
	for (size_t i = 0; i < CONFIGURATION_LIMIT; i++)
		configurations[i] = create(planner, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR);
	SET_UP(result, cudnnBackendGetAttribute(heuristics, CUDNN_ATTR_ENGINEHEUR_RESULTS,
						CUDNN_TYPE_BACKEND_DESCRIPTOR, CONFIGURATION_LIMIT,
						&count, configurations));
	for (int64_t i = 0; i < count && i < CONFIGURATION_LIMIT && !result->outcome; i++) {
		int64_t workspace = -1, got = 0;

		SET_UP(result, cudnnBackendGetAttribute(configurations[i],
							CUDNN_ATTR_ENGINECFG_WORKSPACE_SIZE,
							CUDNN_TYPE_INT64, 1, &got, &workspace));
		if (result->workspace_bytes < 0 || workspace < result->workspace_bytes)
			result->workspace_bytes = workspace;
	}
	if (!result->outcome)
		result->engines = (result->engines < 0 ? 0 : result->engines) + count;
}

void graph_plan(const struct problem *problem, const char *direction, const char *device_json,
		struct result *result)
{
	struct planner planner = {.problem = problem, .result = result};
	size_t at = 0;

	while (at < ARRAY_SIZE(directions) && !same_text(directions[at].name, direction))
		at++;
	if (at == ARRAY_SIZE(directions)) {
		result_end(result, "error", "unknown direction");
		return;
	}
	cudnnBackendDescriptor_t device = make_device(&planner, device_json);
	cudnnBackendDescriptor_t graph = make_graph(&planner, &directions[at]);
	add_engines(&planner, graph, device, CUDNN_HEUR_MODE_A);
	add_engines(&planner, graph, device, CUDNN_HEUR_MODE_FALLBACK);
	if (!result->engines)
		result_end(result, "unsupported", "no engine supports it");
	while (planner.count)
		cudnnBackendDestroyDescriptor(planner.descriptors[--planner.count]);
}
