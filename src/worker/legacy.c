#include "worker/problem.h"

struct ints {
	int at[CONV_MAX_RANK];
};

/* dims_parse() has checked that they fit. */
static struct ints narrow(const struct dims *dims)
{
	struct ints ints = {{0}};

	for (size_t i = 0; i < dims->count; i++)
		ints.at[i] = (int)dims->at[i];
	return ints;
}

void legacy_check(const struct problem *problem, struct result *result)
{
	const struct conv *conv = &problem->conv;
	cudnnTensorFormat_t format = problem->channels_last ? CUDNN_TENSOR_NHWC : CUDNN_TENSOR_NCHW;
	struct ints input = narrow(&conv->input), weight = narrow(&conv->weight), output = {{0}};
	struct ints padding = narrow(&conv->padding), stride = narrow(&conv->stride),
		    dilation = narrow(&conv->dilation);
	int rank = (int)conv->input.count;
	cudnnTensorDescriptor_t x = NULL;
	cudnnFilterDescriptor_t w = NULL;
	cudnnConvolutionDescriptor_t operation = NULL;

	SET_UP(result, cudnnCreateTensorDescriptor(&x));
	SET_UP(result, cudnnCreateFilterDescriptor(&w));
	SET_UP(result, cudnnCreateConvolutionDescriptor(&operation));
	ASK(result, cudnnSetTensorNdDescriptorEx(x, format, problem->data_type, rank, input.at));
	ASK(result, cudnnSetFilterNdDescriptor(w, problem->data_type, format, rank, weight.at));
	ASK(result,
	    cudnnSetConvolutionNdDescriptor(operation, rank - 2, padding.at, stride.at, dilation.at,
					    CUDNN_CROSS_CORRELATION, problem->compute_type));
	ASK(result, cudnnSetConvolutionGroupCount(operation, (int)conv->groups));
	ASK(result, cudnnGetConvolutionNdForwardOutputDim(operation, x, w, rank, output.at));
	if (operation)
		cudnnDestroyConvolutionDescriptor(operation);
	if (w)
		cudnnDestroyFilterDescriptor(w);
	if (x)
		cudnnDestroyTensorDescriptor(x);
}
