// fabview: writes a run as one page for the browser.
#include "base/file.h"
#include "base/program.h"
#include "base/terms.h"
#include "view.h"

static const TermSpec term_specs[] = {
    {"core", "FILE", "The core file that simfabric wrote, or an image that has not run", .required = true},
    {"profile", "FILE", "The run's profile, for heat maps and the cycles of each line", .required = false},
    {"trace", "FILE", "The run's trace, for the time slider", .required = false},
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

static bool make_page(View *view, const Terms *terms) {
  if (!add_outcome(view) || !add_file(view, terms_get(terms, "profile"), add_profile) ||
      !add_file(view, terms_get(terms, "trace"), add_trace))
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
  if (terms_parse(&terms, &arena, &diagnostics, &tool, argc, argv, &status)) {
    View view = {&arena, &diagnostics, &image, terms_get(&terms, "core"), json_object(), .cycles = -1};
    bool made = image_read(&image, &arena, &diagnostics, view.image_path) && make_page(&view, &terms);
    status = made ? EXIT_OK : EXIT_FAILED;
    json_decref(view.data);
    image_close(&image);
  }
  arena_free(&arena);
  return status;
}
