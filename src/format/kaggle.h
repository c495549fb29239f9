/* A Kaggle discussion as JSON. */
#ifndef CUTRIAGE_FORMAT_KAGGLE_H
#define CUTRIAGE_FORMAT_KAGGLE_H

#include "format/format.h"
#include "format/json_records.h"

/* If `record` is a thread, gives it to the sink with each post once, and returns true. */
bool kaggle_read(const struct json *record, const struct sink *sink);

#endif
