/* Errors that are returned, and messages for standard error. */
#ifndef CUTRIAGE_BASE_ERROR_H
#define CUTRIAGE_BASE_ERROR_H

#include "base/alloc.h"

/* A function that takes one returns 0 or a pointer on success, else -1 or NULL with this set. */
struct error {
	char message[1024];
};

/* Returns -1. Messages start in lower case and have no full stop. */
int error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Prints "cutriage: MESSAGE" on standard error, safe for a terminal whatever it quotes. */
void notify(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
