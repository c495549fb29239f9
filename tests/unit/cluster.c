#include "cluster/signature.h"
#include "extract/document.h"
#include "suites.h"

#define STATUS "RuntimeError: cuDNN error: CUDNN_STATUS_NOT_INITIALIZED\n"
#define CONV "File \"/e/site-packages/torch/nn/modules/conv.py\", line 4, in _conv_forward\n"
#define IN(function) "File \"/srv/train.py\", line 9, in " function "\n"

static const char *signature_in(const char *log)
{
	return signature_of(read_log(log)->primary, &matcher, &scratch).text;
}

static const char *const together[][2] = {
	{IN("a") CONV STATUS,
	 "<ipython-input-3-ab> in go(x)\n---> 2 net(x)\n/o/dist-packages/torch/nn/modules/conv.py in forward(self)\n" STATUS},
	{IN("a") "File \"/e/site-packages/torch/autograd/__init__.py\", line 1, in backward\n" STATUS,
	 "File “C:\\x.py”, line 3, in\nFile “C:\\e\\site-packages\\torch\\autograd_init_.py”, line 7, in backward\n" STATUS},
	{IN("a") "NameError: name 'lr' is not defined\n",
	 IN("a") "NameError: name 'wd' is not defined\n"},
	{IN("<module>") "ValueError: got 3 of /data/a/b\n",
	 IN("") "ValueError: got 12 of /x/y.pt\n"},
	{IN("a") "loss.backward()\nRuntimeError: CUDA out of memory. Tried 2 GiB\n",
	 IN("b") "total.backward()\ntorch.OutOfMemoryError: CUDA out of memory.\n"},
};

START_TEST(accidents_do_not_split_a_problem)
{
	ck_assert_str_eq(signature_in(together[_i][0]), signature_in(together[_i][1]));
}
END_TEST

static const char *const apart[][2] = {
	{CONV STATUS, CONV "RuntimeError: cuDNN error: CUDNN_STATUS_BAD_PARAM\n"},
	{CONV STATUS, IN("a") "loss.backward()\n" STATUS},
	{IN("a") "KeyError: 'x'\n", IN("b") "KeyError: 'x'\n"},
};

START_TEST(different_problems_stay_apart)
{
	ck_assert_str_ne(signature_in(apart[_i][0]), signature_in(apart[_i][1]));
}
END_TEST

TCase *cluster_tests(void)
{
	TCase *tests = tcase_create("cluster");

	tcase_add_loop_test(tests, accidents_do_not_split_a_problem, 0, ARRAY_SIZE(together));
	tcase_add_loop_test(tests, different_problems_stay_apart, 0, ARRAY_SIZE(apart));
	return tests;
}
