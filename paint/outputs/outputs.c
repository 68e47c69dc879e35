// Writing the outputs so that they appear together.
#include "outputs/outputs.h"

#include "base/file.h"
#include "image/region.h"

static const char *map_text(const FinishedBuild *product) {
  Text text = {.arena = product->paint->arena};
  map_format(product->image, &text);
  return text_string(&text);
}

bool outputs_write(const FinishedBuild *product) {
  const PaintOptions *options = product->paint->options;
  Diagnostics *diagnostics = product->paint->diagnostics;
  struct {
    const char *path;
    const char *(*text)(const FinishedBuild *);
  } const files[] = {{options->depend, depend_text},   {options->map, map_text},
                     {options->listing, listing_text}, {options->regiondump, regiondump_text},
                     {options->note, note_text},       {options->entrymap, entrymap_text},
                     {options->picture, picture_text}};
  artefacts_choose_paths(product);
  Output outputs[COUNT_OF(files)];
  size_t opened = 0;
  bool ok = true;
  for (size_t i = 0; ok && i < COUNT_OF(files); i++) {
    if (!files[i].path) continue;
    ok = output_open(&outputs[opened], diagnostics, files[i].path);
    if (!ok) break;
    FILE *stream = outputs[opened++].stream;
    // A full disk shows here, before any file is replaced; the commit then says so.
    if (fputs(files[i].text(product), stream) == EOF || fflush(stream) == EOF)
      ok = output_commit(&outputs[--opened], diagnostics);
  }
  ok = ok && artefacts_write(product) &&
       (!options->image || image_write(product->image, diagnostics, options->image, NULL));
  for (size_t i = 0; i < opened; i++) {
    if (ok)
      ok = output_commit(&outputs[i], diagnostics);
    else
      output_abandon(&outputs[i]);
  }
  return ok;
}
