// The writing half of file.h. Make trusts a file's age, so half of an output must never appear under its
// name, even if the tool is killed. We write to a file that has no name (O_TMPFILE), which the system
// reclaims however the process ends, and *commit* it by giving it one. A link cannot replace an old file, so
// for that the new one gets a *staging* name and is renamed; signals wait meanwhile. A device or a pipe
// cannot be replaced, and is written directly.
#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

bool file_report_unwritten(Diagnostics *diagnostics, const char *path, int cause) {
  say_file_error(diagnostics, CODE_CANNOT_WRITE, path, "cannot write this file: %s", strerror(cause));
  return false;
}

// The number of the open file that a path such as /dev/fd/1 names, or -1.
static int own_descriptor(const char *path) {
  static const char *const folders[] = {"/proc/self/fd/", "/dev/fd/"};
  int64_t number = -1;
  for (size_t i = 0; i < COUNT_OF(folders); i++)
    if (string_starts_with(path, folders[i])) string_to_integer(path + strlen(folders[i]), &number);
  return number >= 0 && number <= INT_MAX ? (int)number : -1;
}

// Unlike realpath, this follows a link to a file that does not exist yet.
static const char *follow_links(Arena *arena, const char *path) {
  for (int hops = 0; hops < MAX_LINKS && own_descriptor(path) < 0; hops++) {
    char next[PATH_MAX] = {0};
    if (readlink(path, next, sizeof next - 1) < 0) break;
    path = path_join(arena, path_folder(arena, path), next);
  }
  return path;
}

const char *file_identity(Arena *arena, const char *path) {
  struct stat status;
  const char *name = "";
  if (stat(path, &status) != 0) {
    path = follow_links(arena, path);
    name = basename(path);
    if (stat(path_folder(arena, path), &status) != 0) return arena_printf(arena, "/%s", path);
  }
  return arena_printf(arena, "%ju:%ju/%s", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino, name);
}

// A name in the target's folder that no other live thread or process uses.
static const char *staging_name(Arena *arena, const char *target) {
  char host[HOST_NAME_MAX + 1] = {0};
  gethostname(host, sizeof host - 1);
  const char *name = arena_printf(arena, ".scheelite-%s-%d", host, (int)gettid());
  return path_join(arena, path_folder(arena, target), name);
}

static sigset_t hold_signals(void) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  return before;
}

static int open_nameless(Arena *arena, const char *target) {
  int file = open(path_folder(arena, target), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (file >= 0) return file;
  // Some file systems, such as NFS, can only make a named file and then take the name away.
  const char *name = staging_name(arena, target);
  sigset_t signals = hold_signals();
  file = open(name, O_CREAT | O_TRUNC | O_NOFOLLOW | O_RDWR | O_CLOEXEC, 0600);
  if (file >= 0) unlink(name);
  pthread_sigmask(SIG_SETMASK, &signals, NULL);
  return file;
}

static int open_descriptor(Arena *arena, Output *output) {
  const char *target = follow_links(arena, output->path);
  if (own_descriptor(target) >= 0) {
    fflush(stdout);
    return fcntl(own_descriptor(target), F_DUPFD_CLOEXEC, 0);
  }
  struct stat status;
  bool exists = stat(target, &status) == 0;
  if (!exists && (errno != ENOENT || !*target)) return -1;
  if (exists && !S_ISREG(status.st_mode)) return open(target, O_WRONLY | O_CLOEXEC);
  output->target = strdup(target);
  return output->target ? open_nameless(arena, target) : -1;
}

bool output_open(Output *output, Diagnostics *diagnostics, const char *path) {
  *output = (Output){.path = path};
  Arena arena = {0};
  int file = open_descriptor(&arena, output);
  if (file >= 0) output->stream = fdopen(file, "w");
  int cause = errno;
  arena_free(&arena);
  if (output->stream) return true;
  if (file >= 0) close(file);
  output_abandon(output);
  return file_report_unwritten(diagnostics, path, cause);
}

// Returns 0, or why what is at the path already may not be written.
static int obstacle(const char *path) {
  int descriptor = own_descriptor(path);
  if (descriptor >= 0) return (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY ? EBADF : 0;
  if (folder_exists(path)) return EISDIR;
  return access(path, W_OK) == 0 || errno == ENOENT ? 0 : errno;
}

bool output_check(Diagnostics *diagnostics, const char *path) {
  Arena arena = {0};
  int cause = obstacle(follow_links(&arena, path));
  arena_free(&arena);
  if (cause) return file_report_unwritten(diagnostics, path, cause);
  struct stat status;
  // Opening a pipe would wait for its reader, and closing it would end that reader.
  if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) return true;
  Output output;
  bool opened = output_open(&output, diagnostics, path);
  output_abandon(&output);
  return opened;
}

bool output_is_same(const char *one, const char *other) {
  if (access(one, F_OK) == 0) return file_is_same(one, other);
  Arena arena = {0};
  bool same = string_equal(file_identity(&arena, one), file_identity(&arena, other));
  arena_free(&arena);
  return same;
}

static bool link_nameless(Arena *arena, int file, const char *name) {
  const char *self = arena_printf(arena, "/proc/self/fd/%d", file);
  return linkat(AT_FDCWD, self, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
}

static bool copy_nameless(int file, const char *name) {
  FILE *copy = fopen(name, "wxe");
  if (!copy) return false;
  char buffer[1 << 16];
  ssize_t got = 0;
  for (off_t at = 0; (got = pread(file, buffer, sizeof buffer, at)) > 0; at += got)
    if (fwrite(buffer, 1, (size_t)got, copy) != (size_t)got) break;
  return fclose(copy) == 0 && got == 0;
}

// Returns 0 or the cause of failure. Only rename can replace a file, and it needs a second name for an
// instant.
static int give_name(Arena *arena, int file, const char *target) {
  // Its age must be that of the commit, or make could take it for older than an input written meanwhile.
  futimens(file, NULL);
  if (link_nameless(arena, file, target)) return 0;
  const char *name = staging_name(arena, target);
  sigset_t signals = hold_signals();
  unlink(name);
  bool staged = link_nameless(arena, file, name) || copy_nameless(file, name);
  struct stat old;
  if (staged && stat(target, &old) == 0) chmod(name, old.st_mode & 0777);
  int cause = staged && rename(name, target) == 0 ? 0 : errno;
  if (cause) unlink(name);
  pthread_sigmask(SIG_SETMASK, &signals, NULL);
  return cause;
}

// Returns 0 or the cause. A stream remembers that a write failed, and errno is the best record of why.
static int flush(FILE *stream) {
  if (fflush(stream) == 0 && !ferror(stream)) return 0;
  return errno ? errno : EIO;
}

bool output_commit(Output *output, Diagnostics *diagnostics) {
  Arena arena = {0};
  int cause = flush(output->stream);
  if (!cause && output->target) cause = give_name(&arena, fileno(output->stream), output->target);
  arena_free(&arena);
  output_abandon(output);
  return !cause || file_report_unwritten(diagnostics, output->path, cause);
}

void output_abandon(Output *output) {
  if (output->stream) fclose(output->stream);
  free(output->target);
  output->stream = NULL;
  output->target = NULL;
}

bool file_write(Diagnostics *diagnostics, const char *path, const void *bytes, size_t length) {
  Output output;
  if (!output_open(&output, diagnostics, path)) return false;
  if (length) fwrite(bytes, 1, length, output.stream);
  return output_commit(&output, diagnostics);
}

bool stdout_finish(Diagnostics *diagnostics) {
  int cause = flush(stdout);
  clearerr(stdout);
  return !cause || file_report_unwritten(diagnostics, "standard output", cause);
}
