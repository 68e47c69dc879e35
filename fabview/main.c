// fabview: writes a run as one page for the browser.
#include "base/file.h"
#include "base/program.h"
#include "base/terms.h"
#include "base/text.h"
#include "view.h"

static const TermSpec term_specs[] = {
    {"core", "FILE", "The core file that simfabric wrote, or an image that has not run", .required = true},
    {"profile", "FILE", "The run's profile, for heat maps and the cycles of each line", .required = false},
    {"trace", "FILE", "The run's trace, for the time slider", .required = false},
    {"log", "FILE", "What simfabric printed, for the lines of `print` and `watch=`", .required = false},
    {"title", "TEXT", "The program's name (default: the core file's)", .required = false},
    {"row", "LABEL", "The row of test.rc that was run", .required = false},
    {"settings", "TEXT", "The row's values", .required = false},
    {"check", "RESULT", "How the row's check ended: `pass` or `fail`", .required = false},
    {"check_log", "FILE", "What the check printed", .required = false},
    {"out", "FILE", "The page to write", .required = true},
    {0},
};

static const ToolSpec tool = {
    "fabview", "make a page for the browser from a run",
    "The page shows the fabric, each tile's source, listing and variables, and what went wrong.\n"
    "It is one file, and needs no network.",
    "fabview core=bench.core profile=profile.json trace=trace.json out=report.html", term_specs};

typedef bool FileReader(View *view, const char *path, const char *bytes, size_t length);

static bool add_file(View *view, const char *path, FileReader *add) {
  if (!path) return true;
  Arena scratch = {0};
  size_t length = 0;
  const char *bytes = file_read(&scratch, view->diagnostics, path, &length);
  bool added = bytes && add(view, path, bytes, length);
  arena_free(&scratch);
  return added;
}

static bool check_terms(const Terms *terms, Diagnostics *diagnostics) {
  const char *check = terms_get(terms, "check");
  if (!check || string_equal(check, "pass") || string_equal(check, "fail")) return true;
  say_error(diagnostics, CODE_BAD_TERM, (Location){0}, "`check=%s`: write `check=pass` or `check=fail`",
            check);
  return false;
}

static bool make_page(View *view, const Terms *terms) {
  const char *log = terms_get(terms, "log");
  TestRow row = {terms_get(terms, "title"), terms_get(terms, "row"), terms_get(terms, "settings"),
                 terms_get(terms, "check"), terms_get(terms, "check_log")};
  if (!add_outcome(view) || !add_file(view, terms_get(terms, "profile"), add_profile) ||
      !add_file(view, terms_get(terms, "trace"), add_trace) || (log && !add_log(view, log)) ||
      !add_row(view, &row))
    return false;
  add_fabric(view);
  add_kernels(view);
  add_values(view);
  return write_page(view, terms_get(terms, "out"));
}

int main(int argc, char **argv) {
  program_start();
  Arena arena = {0};
  Diagnostics diagnostics = diagnostics_open(tool.name);
  Terms terms = {0};
  Image image = {0};
  int status = EXIT_FAILED;
  bool goes_on = terms_parse(&terms, &arena, &diagnostics, &tool, argc, argv, &status);
  if (goes_on && !check_terms(&terms, &diagnostics)) {
    status = EXIT_USAGE;
  } else if (goes_on) {
    View view = {&arena, &diagnostics, &image, terms_get(&terms, "core"), json_object(), .cycles = -1};
    bool made = image_read(&image, &arena, &diagnostics, view.image_path) && make_page(&view, &terms);
    status = made ? EXIT_OK : EXIT_FAILED;
    json_decref(view.data);
    image_close(&image);
  }
  arena_free(&arena);
  return status;
}
