// scheelite-lsp: the language server for Tungsten and Paint.
#include "base/file.h"
#include "base/program.h"
#include "base/terms.h"
#include "server.h"

#include <malloc.h>
#include <signal.h>

static const TermSpec TERMS[] = {
    {.key = "--stdio", .help = "accepted, and ignored: the server always uses standard input and output"},
    {.key = "--clientProcessId",
     .value = "PID",
     .help = "accepted, and ignored: the server ends when its input does"},
    {0},
};

static const ToolSpec TOOL = {
    .name = "scheelite-lsp",
    .summary = "serve Tungsten and Paint to an editor",
    .description = "An editor starts this program, and speaks the Language Server Protocol to it on standard "
                   "input and output. It gives messages as you type, definitions, references, an outline, "
                   "completion and hover. It runs no other program and writes no file.",
    .example = "scheelite-lsp --stdio",
    .terms = TERMS,
};

// Each edit frees and takes the same few megabytes, and to hand them back to the system in between doubles
// the time. Only a larger block is fresh each time, as a wafer's tables are mostly never touched.
static void keep_freed_memory(void) {
#ifdef M_MMAP_THRESHOLD
  mallopt(M_MMAP_THRESHOLD, 2 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_ARENA_MAX, 1);
#endif
}

int main(int argc, char **argv) {
  program_start();
  keep_freed_memory();
  // An editor that has gone shows as a failed write.
  signal(SIGPIPE, SIG_IGN);
  Arena arena = {0};
  Diagnostics diagnostics = diagnostics_open(TOOL.name);
  Terms terms;
  int status;
  if (terms_parse(&terms, &arena, &diagnostics, &TOOL, argc, argv, &status)) {
    // A message that waited in a buffer would not count as waiting.
    setvbuf(stdin, NULL, _IONBF, 0);
    WorkspaceOptions options = {.installed = path_installed(&arena, "share"), .vendor = terms_vendor(&terms)};
    status = serve(stdin, stdout, &diagnostics, &options) ? EXIT_OK : EXIT_FAILED;
  }
  arena_free(&arena);
  return status;
}
