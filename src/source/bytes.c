#include "source/bytes.h"

#include <archive.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/span.h"

enum {
	COMPRESSED_BLOCK = 16 * 1024
};

static const struct compression {
	const char *magic;
	int (*enable)(struct archive *);
} compressions[] = {
	{"\x1f\x8b\x08", archive_read_support_filter_gzip},
	{"\x28\xb5\x2f\xfd", archive_read_support_filter_zstd},
	{"\xfd\x37zXZ", archive_read_support_filter_xz},
	{"BZh", archive_read_support_filter_bzip2},
};

static int archive_problem(struct archive *archive, struct error *error)
{
	const char *reason = archive_error_string(archive);
	return error_set(error, "compressed data is damaged or cut off (%s)",
			 reason ? reason : "no reason given");
}

static int open_compressed(struct bytes *bytes, const struct compression *compression,
			   struct error *error)
{
	struct archive_entry *entry;

	bytes->archive = must_have(archive_read_new());
	compression->enable(bytes->archive);
	archive_read_support_format_raw(bytes->archive);
	archive_read_support_format_empty(bytes->archive);
	if (archive_read_open_fd(bytes->archive, bytes->fd, COMPRESSED_BLOCK) == ARCHIVE_OK &&
	    archive_read_next_header(bytes->archive, &entry) >= ARCHIVE_OK)
		return 0;
	archive_problem(bytes->archive, error);
	bytes_close(bytes);
	return -1;
}

int bytes_open(struct bytes *bytes, const char *path, struct error *error)
{
	char head[8];

	/* O_NONBLOCK: the file may have been replaced by a FIFO since the walk. */
	*bytes = (struct bytes){.fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
	if (bytes->fd < 0)
		return error_set(error, "cannot open: %s", strerror(errno));
	ssize_t got = pread(bytes->fd, head, sizeof(head), 0);
	for (size_t i = 0; got > 0 && i < ARRAY_SIZE(compressions); i++)
		if (span_starts_with((struct span){head, (size_t)got}, compressions[i].magic))
			return open_compressed(bytes, &compressions[i], error);
	return 0;
}

void bytes_close(struct bytes *bytes)
{
	if (bytes->archive)
		archive_read_free(bytes->archive);
	close(bytes->fd);
}

ssize_t bytes_read(struct bytes *bytes, char *into, size_t size, struct error *error)
{
	ssize_t got;

	if (bytes->archive) {
		if (archive_format(bytes->archive) == ARCHIVE_FORMAT_EMPTY)
			return 0;
		got = archive_read_data(bytes->archive, into, size);
		return got < 0 ? archive_problem(bytes->archive, error) : got;
	}
	do
		got = read(bytes->fd, into, size);
	while (got < 0 && errno == EINTR);
	return got < 0 ? error_set(error, "cannot read: %s", strerror(errno)) : got;
}
