// The reading half of file.h: whole files, folders and paths.
#include "base/file.h"

#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A pipe or device has no size, and may never end.
enum { FIRST_READ = 4 << 10, STREAM_MAX_BYTES = 256 << 20 };

static void *read_all(Arena *arena, int file, size_t limit, size_t *length) {
  struct stat status;
  if (fstat(file, &status) != 0) return NULL;
  size_t capacity = (size_t)status.st_size + FIRST_READ, used = 0;
  if (capacity > limit) capacity = limit;
  char *bytes = arena_alloc(arena, capacity + 1);
  while (used < limit) {
    if (used == capacity) {
      capacity = capacity < limit / 4 ? 4 * capacity : limit;
      bytes = memcpy(arena_alloc(arena, capacity + 1), bytes, used);
    }
    ssize_t got = read(file, bytes + used, capacity - used);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) return NULL;
    if (got > 0) used += (size_t)got;
  }
  if (length) *length = used;
  return bytes;
}

void *file_read_start(Arena *arena, const char *path, size_t limit, size_t *length) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return NULL;
  void *bytes = read_all(arena, file, limit, length);
  int cause = errno;
  close(file);
  errno = cause;
  return bytes;
}

void file_report_unread(Diagnostics *diagnostics, const char *path) {
  say_file_error(diagnostics, errno == ENOENT ? CODE_CANNOT_FIND : CODE_CANNOT_READ, path,
                 "cannot %s this file: %s", errno == ENOENT ? "find" : "read", strerror(errno));
}

void *file_read(Arena *arena, Diagnostics *diagnostics, const char *path, size_t *length) {
  struct stat status;
  size_t limit = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? SIZE_MAX : STREAM_MAX_BYTES + 1;
  size_t used = 0;
  void *bytes = file_read_start(arena, path, limit, &used);
  if (!bytes) {
    file_report_unread(diagnostics, path);
    return NULL;
  }
  if (used == limit) {
    say_file_error(diagnostics, CODE_FILE_TOO_LARGE, path,
                   "file too large: the limit for a pipe or device is %d MiB", STREAM_MAX_BYTES >> 20);
    return NULL;
  }
  if (length) *length = used;
  return bytes;
}

bool file_exists(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

// The path with each part that does not exist replaced by an entry of its folder that is the same in NFC.
static char *path_as_saved(Arena *arena, char *path) {
  if (string_equal(path, "/") || access(path, F_OK) == 0) return path;
  const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
  const char *folder = slash ? path_as_saved(arena, path_folder(arena, path)) : ".";
  DIR *entries = opendir(folder);
  if (!entries) return path;
  for (const struct dirent *entry; (entry = readdir(entries));)
    if (string_equal(string_nfc(arena, entry->d_name, strlen(entry->d_name)), name))
      path = path_join(arena, folder, entry->d_name);
  closedir(entries);
  return path;
}

char *file_find(Arena *arena, const char *folder, const char *name) {
  char *path = path_join(arena, folder, name);
  if (strlen(path) < PATH_MAX) path = path_as_saved(arena, path);
  return file_exists(path) ? path : NULL;
}

bool file_is_same(const char *one, const char *other) {
  struct stat first, second;
  return stat(one, &first) == 0 && stat(other, &second) == 0 && S_ISREG(first.st_mode) &&
         first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool folder_exists(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_create(Diagnostics *diagnostics, const char *path) {
  Arena arena = {0};
  bool made = true;
  for (const char *end = path; made && *end;) {
    end = strchrnul(end + 1, '/');
    const char *folder = arena_strndup(&arena, path, (size_t)(end - path));
    int cause = mkdir(folder, 0777) == 0 ? 0 : errno;
    made = folder_exists(folder);
    if (!made)
      say_file_error(diagnostics, CODE_CANNOT_WRITE, folder, "cannot make this folder: %s", strerror(cause));
  }
  arena_free(&arena);
  return made;
}

char *path_join(Arena *arena, const char *folder, const char *name) {
  if (*name == '/' || !folder || !*folder || string_equal(folder, ".")) return arena_strdup(arena, name);
  return arena_printf(arena, "%s%s%s", folder, string_ends_with(folder, "/") ? "" : "/", name);
}

char *path_folder(Arena *arena, const char *path) {
  const char *slash = strrchr(path, '/');
  if (!slash) return arena_strdup(arena, ".");
  return arena_strndup(arena, path, slash == path ? 1 : (size_t)(slash - path));
}

char *path_stem(Arena *arena, const char *path) {
  const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
  return arena_strndup(arena, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

char *path_installed(Arena *arena, const char *relative) {
  char tool[PATH_MAX] = {0};
  const char *path = readlink("/proc/self/exe", tool, sizeof tool - 1) > 0 ? tool : program_invocation_name;
  return path_join(arena, path_folder(arena, path_folder(arena, path)), relative);
}
