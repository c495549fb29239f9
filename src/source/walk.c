#include "source/walk.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define IGNORE_FILE ".cutriageignore"

static void visit(struct walk *walk, const char *path);

static void keep_key(void *key)
{
	(void)key;
}

void walk_release(struct walk *walk)
{
	tdestroy(walk->seen, keep_key);
	free(walk->entries);
	free(walk->globs);
	arena_release(&walk->arena);
	*walk = (struct walk){0};
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(a, b);
}

/* `path` must belong to the walk's arena. */
static bool is_first_visit(struct walk *walk, const char *path)
{
	return *(const char **)must_have(tsearch(path, &walk->seen, compare_paths)) == path;
}

static const char *resolve(struct walk *walk, const char *path)
{
	char *real = realpath(path, NULL);

	if (!real)
		return NULL;
	const char *copy = arena_copy(&walk->arena, span_of(real));
	free(real);
	return copy;
}

void walk_exclude(struct walk *walk, const char *glob)
{
	struct span text = span_of(glob);

	text.n -= text.n > 1 && glob[text.n - 1] == '/';
	ALLOC_GROW(walk->globs, walk->glob_count + 1, walk->glob_alloc);
	/* A relative glob matches the end of a path, so "old/x" means any folder "old". */
	walk->globs[walk->glob_count++] = arena_printf(
		&walk->arena, "%s%.*s", *glob != '/' && memchr(text.p, '/', text.n) ? "*/" : "",
		SPAN_ARG(text));
}

void walk_exclude_file(struct walk *walk, const char *path)
{
	const char *real = resolve(walk, path);

	if (real)
		is_first_visit(walk, real);
}

static bool is_excluded(const struct walk *walk, const char *path, const char *name)
{
	static const char *const never[] = {".", "..", ".git", ".hg", ".svn", IGNORE_FILE};

	for (size_t i = 0; i < ARRAY_SIZE(never); i++)
		if (same_text(name, never[i]))
			return true;
	for (size_t i = 0; i < walk->glob_count; i++)
		if (fnmatch(walk->globs[i], strchr(walk->globs[i], '/') ? path : name, 0) == 0)
			return true;
	return false;
}

static struct walk_entry *add_entry(struct walk *walk, const char *path, const char *problem)
{
	ALLOC_GROW(walk->entries, walk->count + 1, walk->alloc);
	walk->entries[walk->count] = (struct walk_entry){.path = path, .problem = problem};
	return &walk->entries[walk->count++];
}

static void add_errno(struct walk *walk, const char *path, const char *what)
{
	add_entry(walk, path, arena_printf(&walk->arena, "%s: %s", what, strerror(errno)));
}

static void read_ignore_file(struct walk *walk, const char *folder)
{
	const char *path = arena_printf(&walk->arena, "%s/" IGNORE_FILE, folder);
	struct stat status;
	char *line = NULL;
	size_t alloc = 0;

	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return;
	FILE *file = fopen(path, "r");
	if (!file) {
		add_errno(walk, path, "cannot open");
		return;
	}
	while (getline(&line, &alloc, file) > 0) {
		struct span glob = span_trim(span_of(line));
		if (glob.n && glob.p[0] != '#')
			walk_exclude(walk, arena_copy(&walk->arena, glob));
	}
	free(line);
	fclose(file);
}

static void visit_child(struct walk *walk, const char *folder, const char *name)
{
	const char *path =
		arena_printf(&walk->arena, "%s/%s", same_text(folder, "/") ? "" : folder, name);
	struct stat status;

	if (is_excluded(walk, path, name))
		return;
	bool is_link = lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
	const char *real = is_link ? resolve(walk, path) : path;
	if (real)
		visit(walk, real);
	else
		add_errno(walk, path, "cannot follow the link");
}

static void visit_folder(struct walk *walk, const char *folder)
{
	size_t inherited_globs = walk->glob_count;
	struct dirent **children;
	int count = scandir(folder, &children, NULL, alphasort);

	if (count < 0) {
		add_errno(walk, folder, "cannot list the folder");
		return;
	}
	read_ignore_file(walk, folder);
	for (int i = 0; i < count; i++) {
		visit_child(walk, folder, children[i]->d_name);
		free(children[i]);
	}
	free(children);
	walk->glob_count = inherited_globs;
}

static void visit(struct walk *walk, const char *path)
{
	struct stat status;

	if (!is_first_visit(walk, path))
		return;
	if (stat(path, &status) != 0) {
		add_errno(walk, path, "cannot open");
	} else if (S_ISDIR(status.st_mode)) {
		visit_folder(walk, path);
	} else {
		struct walk_entry *entry = add_entry(
			walk, path, S_ISREG(status.st_mode) ? NULL : "not a regular file");
		entry->bytes = status.st_size;
		entry->modified = status.st_mtim;
	}
}

int walk_add(struct walk *walk, const char *path, struct error *error)
{
	const char *real = resolve(walk, path);

	if (!real)
		return error_set(error, "cannot index '%s': %s", path, strerror(errno));
	visit(walk, real);
	return 0;
}
