#include "source/encoding.h"
#include "suites.h"

#define BYTES(literal) ((struct span){literal, sizeof(literal) - 1})

START_TEST(encodings_are_told_apart)
{
	size_t mark;

	ck_assert_int_eq(encoding_detect(BYTES("\xff\xfeh\0i\0"), &mark), ENCODING_UTF16_LE);
	ck_assert_uint_eq(mark, 2);
	ck_assert_int_eq(encoding_detect(BYTES("\0n\0o\0 \0m\0a\0r\0k\0s"), &mark),
			 ENCODING_UTF16_BE);
	ck_assert_uint_eq(mark, 0);
	ck_assert_int_eq(encoding_detect(BYTES("\177ELF\2\1\1\0\0\0\3\0>\0\1"), &mark),
			 ENCODING_BINARY);
	ck_assert_int_eq(
		encoding_detect(BYTES("\0\0\0\0\0\0\0\0 a hole, then an ordinary line of a log\n"),
				&mark),
		ENCODING_BYTES);
}
END_TEST

START_TEST(half_a_surrogate_pair_waits_for_the_rest)
{
	struct strbuf out = {0};

	ck_assert_uint_eq(encoding_add_utf16(&out, BYTES("a\0\x3d\xd8"), ENCODING_UTF16_LE), 2);
	ck_assert_uint_eq(encoding_add_utf16(&out, BYTES("\x3d\xd8\x80\xde"), ENCODING_UTF16_LE),
			  4);
	ck_assert_str_eq(out.buf, "a\xf0\x9f\x9a\x80");
	strbuf_release(&out);
}
END_TEST

TCase *source_tests(void)
{
	TCase *tests = tcase_create("source");

	tcase_add_test(tests, encodings_are_told_apart);
	tcase_add_test(tests, half_a_surrogate_pair_waits_for_the_rest);
	return tests;
}
