// Reads the limits of this process's control groups.
//
// Linux keeps processes in trees of *groups*, and shows each tree as a file system, with a folder for a
// group. Version 2 has one tree. Version 1 has one for each *controller*, such as `memory`, and a host may
// use both versions at once. /proc/self/cgroup names our group in each tree:
//
//   4:memory:/slurm/job_7/step_0      version 1
//   0::/slurm/job_7/step_0            version 2
//
// /proc/self/mountinfo says where a tree is mounted, and which of its groups is the *top* of that mount: a
// container sees only its own part. A limit holds for all that is below its group, so we take the least one
// from our group up to the top.
#include "base/cgroup.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

enum { NO_LIMIT = -1 };

typedef struct Mount {
  const char *top, *folder, *type, *options;
} Mount;

typedef struct Reader {
  Arena arena;
  const char *root;
  VEC(Mount) mounts;
  CgroupLimits limits;
} Reader;

// NULL if there is no such file.
static char *read_text(Reader *reader, const char *folder, const char *name) {
  const char *path = arena_printf(&reader->arena, "%s%s/%s", reader->root, folder, name);
  return file_read_start(&reader->arena, path, SIZE_MAX, NULL);
}

// The file's first or second word. Each version has its own way to say that there is no limit.
static int64_t read_limit(Reader *reader, const char *folder, const char *name, int word) {
  char *rest = read_text(reader, folder, name);
  const char *text = NULL;
  for (int i = 0; i <= word; i++) text = strsep(&rest, " \n");
  int64_t number = 0;
  return text && string_to_integer(text, &number) && number > 0 ? number : NO_LIMIT;
}

static void lower(int64_t *least, int64_t limit) {
  if (limit != NO_LIMIT && limit < *least) *least = limit;
}

static int64_t cores_of(int64_t quota, int64_t period) {
  return quota == NO_LIMIT || period == NO_LIMIT ? NO_LIMIT : (quota - 1) / period + 1;
}

static void read_group(Reader *reader, const char *folder, bool is_version_2) {
  CgroupLimits *limits = &reader->limits;
  lower(&limits->memory_bytes,
        read_limit(reader, folder, is_version_2 ? "memory.max" : "memory.limit_in_bytes", 0));
  int64_t quota = read_limit(reader, folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
  int64_t period = is_version_2 ? read_limit(reader, folder, "cpu.max", 1)
                                : read_limit(reader, folder, "cpu.cfs_period_us", 0);
  lower(&limits->cores, cores_of(quota, period));
}

// A space in a mount's path is written \040.
static const char *unescaped(char *path) {
  enum { DIGITS = 3 };
  for (char *at = path; (at = strchr(at, '\\')) && strspn(at + 1, "01234567") >= DIGITS; at++) {
    *at = (char)strtol((char[]){at[1], at[2], at[3], 0}, NULL, 8);
    memmove(at + 1, at + 1 + DIGITS, strlen(at + 1 + DIGITS) + 1);
  }
  return path;
}

// A line is `ID PARENT DEVICE TOP FOLDER ... - TYPE SOURCE OPTIONS`.
static void read_mounts(Reader *reader) {
  enum { TOP = 3, FOLDER, BEFORE_DASH };
  enum { TYPE, OPTIONS = 2, AFTER_DASH };
  for (char *rest = read_text(reader, "/proc/self", "mountinfo"); rest;) {
    char *line = strsep(&rest, "\n"), *tail = strstr(line, " - cgroup");
    if (!tail) continue;
    *tail = '\0';
    tail += strlen(" - ");
    char *before[BEFORE_DASH], *after[AFTER_DASH];
    for (int i = 0; i < BEFORE_DASH; i++) before[i] = strsep(&line, " ");
    for (int i = 0; i < AFTER_DASH; i++) after[i] = strsep(&tail, " ");
    if (before[FOLDER] && after[OPTIONS])
      VEC_PUSH(&reader->arena, reader->mounts,
               (Mount){unescaped(before[TOP]), unescaped(before[FOLDER]), after[TYPE], after[OPTIONS]});
  }
}

static bool lists(Arena *arena, const char *list, const char *word) {
  return strstr(arena_printf(arena, ",%s,", list), arena_printf(arena, ",%s,", word)) != NULL;
}

// Whether the mount shows the tree of these controllers, and that tree can hold one of our limits.
static bool shows(Arena *arena, const Mount *mount, const char *controllers) {
  if (!*controllers) return string_equal(mount->type, "cgroup2");
  return (lists(arena, controllers, "memory") && lists(arena, mount->options, "memory")) ||
         (lists(arena, controllers, "cpu") && lists(arena, mount->options, "cpu"));
}

static void read_ancestors(Reader *reader, const Mount *mount, const char *group, bool is_version_2) {
  size_t top = string_equal(mount->top, "/") ? 0 : strlen(mount->top);
  if (strncmp(group, mount->top, top) != 0 || (group[top] && group[top] != '/')) return;
  char *folder = arena_printf(&reader->arena, "%s%s/", mount->folder, group + top);
  for (char *slash; (slash = strrchr(folder + strlen(mount->folder), '/'));) {
    *slash = '\0';
    read_group(reader, folder, is_version_2);
  }
}

CgroupLimits cgroup_limits(const char *root) {
  Reader reader = {.root = root, .limits = {INT64_MAX, INT64_MAX}};
  read_mounts(&reader);
  for (char *rest = read_text(&reader, "/proc/self", "cgroup"); rest;) {
    char *group = strsep(&rest, "\n");
    strsep(&group, ":");
    const char *controllers = strsep(&group, ":");
    VEC_EACH (mount, reader.mounts)
      if (group && shows(&reader.arena, mount, controllers))
        read_ancestors(&reader, mount, group, !*controllers);
  }
  arena_free(&reader.arena);
  return reader.limits;
}
