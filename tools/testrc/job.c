// Finding files and running make.
#include "job.h"

#include <errno.h>
#include <glob.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

Strings paths_matching(Arena *arena, const char *pattern) {
  Strings paths = {0};
  glob_t found = {0};
  if (glob(pattern, 0, NULL, &found) == 0)
    for (size_t i = 0; i < found.gl_pathc; i++)
      VEC_PUSH(arena, paths, arena_strdup(arena, found.gl_pathv[i]));
  globfree(&found);
  return paths;
}

int run_make(const RowsJob *job, Strings arguments, int log) {
  Strings command = {0};
  VEC_PUSH(job->arena, command, job->make);
  VEC_PUSH(job->arena, command, "--no-print-directory");
  VEC_EACH (argument, arguments) VEC_PUSH(job->arena, command, *argument);
  VEC_PUSH(job->arena, command, NULL);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (log >= 0) {
    posix_spawn_file_actions_adddup2(&actions, log, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, log, STDERR_FILENO);
  }
  fflush(stdout);
  pid_t child = 0;
  int cause = posix_spawnp(&child, job->make, &actions, NULL, (char *const *)command.items, environ);
  posix_spawn_file_actions_destroy(&actions);
  int status = -1;
  if (!cause && waitpid(child, &status, 0) < 0) cause = errno;
  if (cause)
    say_file_error(job->diagnostics, CODE_TOOL_FAILED, job->make, "cannot run this program: %s",
                   strerror(cause));
  return status;
}
