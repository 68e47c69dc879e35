// fabdb: a debugger that runs backward.
#include "base/file.h"
#include "base/program.h"
#include "console/console.h"
#include "dap/adapter.h"

#include <signal.h>
#include <unistd.h>

static int debug_on_console(Debugger *debugger) {
  int status = debugger_open(debugger);
  if (status != EXIT_OK) return status;
  if (isatty(STDIN_FILENO))
    console_on_terminal(debugger);
  else
    console_on_script(debugger, stdin);
  if (debugger->job.files.drains.count && !debugger->has_drained)
    fputs("The run had not ended, so the files of its drains are not written.\n", debugger->out);
  return stdout_finish(&debugger->job.diagnostics) ? EXIT_OK : EXIT_FAILED;
}

int main(int argc, char **argv) {
  program_start();
  signal(SIGPIPE, SIG_IGN);
  Debugger debugger = {.job.diagnostics = diagnostics_open("fabdb"), .out = stdout};
  Job *job = &debugger.job;
  int status = EXIT_FAILED;
  if (terms_parse(&job->terms, &job->arena, &job->diagnostics, fabdb_spec(), argc, argv, &status)) {
    if (terms_get(&job->terms, "dap")) {
      setvbuf(stdin, NULL, _IONBF, 0);
      status = adapter_serve(&job->terms, &job->diagnostics, stdin, stdout);
    } else {
      status = debug_on_console(&debugger);
    }
  }
  return debugger_close(&debugger) ? status : EXIT_FAILED;
}
