/* cutriage-replay: one experiment per process, since cuDNN can crash on bad descriptors. */
#include <stdio.h>

#include "worker/problem.h"

static const char usage[] =
	"cutriage-replay is started by 'cutriage replay'. Its interface may change.\n"
	"usage: cutriage-replay version\n"
	"       cutriage-replay legacy CASE_KEY\n"
	"       cutriage-replay graph CASE_KEY DIRECTION DEVICE_JSON\n";

static void print_version(void)
{
	size_t version = cudnnGetVersion();

	printf("result.cudnn=%zu.%zu.%zu\n", version / 10000, version % 10000 / 100, version % 100);
}

int main(int argc, char **argv)
{
	struct result result = RESULT_INIT;
	struct problem problem;
	bool legacy = argc == 3 && same_text(argv[1], "legacy");
	bool graph = argc == 5 && same_text(argv[1], "graph");

	if (argc == 2 && same_text(argv[1], "version")) {
		print_version();
	} else if (!legacy && !graph) {
		fputs(usage, stderr);
		return 2;
	} else if (!problem_init(&problem, argv[2])) {
		result_end(&result, "error",
			   "not a whole convolution of a data type that can be replayed");
	} else if (legacy) {
		legacy_check(&problem, &result);
	} else {
		graph_plan(&problem, argv[3], argv[4], &result);
	}
	result_print(&result);
	return fflush(stdout) != 0;
}
