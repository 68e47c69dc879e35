// The image writer asks for a few tiles of one blob at a time. The first rank passes each request on, and
// every rank answers for its own tiles, so that no process ever holds more than its part.
#include "inspect/core_file.h"

#include "image/region.h"
#include "machine/core/memory.h"

#include <string.h>

typedef struct Request {
  uint64_t blob, first_tile, tiles; // no tiles means that the file is done
} Request;

// The tiles of a region that this process has, in order.
typedef struct Share {
  uint64_t first; // how many lower ranks have
  VEC(uint32_t) tiles;
} Share;

typedef struct Writer {
  const Engine *engine;
  Time now;
  Arena arena;
  Image image;
  Share *shares; // by region
} Writer;

static void find_shares(Writer *writer) {
  const Layout *layout = writer->engine->setup.layout;
  writer->shares = ARENA_ARRAY(&writer->arena, Share, layout->image->regions.count);
  for (uint32_t tile = 0; tile < writer->engine->end_tile; tile++) {
    const Patch *patch = layout_patch(layout, tile);
    if (!patch || patch->region == NO_INDEX) continue;
    Share *share = &writer->shares[patch->region];
    if (tile < writer->engine->first_tile)
      share->first++;
    else
      VEC_PUSH(&writer->arena, share->tiles, tile);
  }
}

static void describe_file(Writer *writer, const char *report) {
  const Image *original = writer->engine->setup.layout->image;
  Image *image = &writer->image;
  *image = *original;
  memset(&image->blobs, 0, sizeof image->blobs);
  memset(&image->attachments, 0, sizeof image->attachments);
  const ImageRegion *regions = image_regions(original, &writer->arena);
  for (uint32_t region = 0; region < original->regions.count; region++) {
    SymbolList symbols = region_exports(&regions[region], &writer->arena);
    VEC_EACH (symbol, symbols)
      VEC_PUSH(&writer->arena, image->blobs,
               (Blob){.region = region,
                      .symbol = (*symbol)->name,
                      .count = symbol_words(*symbol) * regions[region].tile_count});
  }
  VEC_EACH (attachment, original->attachments)
    if (!string_equal(attachment->name, "outcome")) VEC_PUSH(&writer->arena, image->attachments, *attachment);
  if (report) VEC_PUSH(&writer->arena, image->attachments, (Attachment){"outcome", report});
}

// This process's part of the answer. It is put in `words`, or if that is NULL in `arena`.
static Parcel answer(const Writer *writer, Request request, uint16_t *words, Arena *arena) {
  const Blob *blob = &writer->image.blobs.items[request.blob];
  const Share *share = &writer->shares[blob->region];
  uint64_t first = request.first_tile > share->first ? request.first_tile : share->first;
  uint64_t end = request.first_tile + request.tiles;
  if (end > share->first + share->tiles.count) end = share->first + share->tiles.count;
  Band *const *band = writer->engine->bands.items;
  const Program *program = NULL;
  const Symbol *symbol = NULL;
  size_t size = 0, filled = 0;
  for (uint64_t i = first; i < end; i++, filled += size) {
    uint32_t tile = share->tiles.items[i - share->first];
    while (!band_holds(*band, tile)) band++;
    Core *core = band_core(*band, tile);
    if (!symbol || core->program != program) {
      program = core->program;
      symbol = kernel_symbol(program->kernel, blob->symbol);
      size = symbol_words(symbol);
    }
    if (!words) words = ARENA_ARRAY(arena, uint16_t, size * (end - first));
    memory_copy(*band, core, symbol->address, size, writer->now, words + filled);
  }
  return (Parcel){words, filled * sizeof *words};
}

// Returns the first rank's request.
static Request pass_on(const Ranks *ranks, Request request, Arena *arena) {
  if (!ranks) return request;
  Request *out = ARENA_ARRAY(arena, Request, ranks->count), *in = ARENA_ARRAY(arena, Request, ranks->count);
  for (int rank = 0; rank < ranks->count; rank++) out[rank] = request;
  ranks->trade(out, in, sizeof request);
  return in[0];
}

static bool fill(void *context, const Blob *blob, uint64_t first_tile, uint64_t tiles, uint16_t *words) {
  const Writer *writer = context;
  const Ranks *ranks = writer->engine->setup.ranks;
  Arena scratch = {0};
  Request request =
      pass_on(ranks, (Request){(uint64_t)(blob - writer->image.blobs.items), first_tile, tiles}, &scratch);
  const Parcel *parts =
      ranks_gather(ranks, answer(writer, request, words, &scratch), FOR_FIRST_RANK, &scratch);
  char *next = (char *)words + parts[0].length;
  for (int rank = 1; ranks && rank < ranks->count; next += parts[rank++].length)
    memcpy(next, parts[rank].bytes, parts[rank].length);
  arena_free(&scratch);
  return true;
}

static void serve(const Writer *writer) {
  for (bool more = true; more;) {
    Arena scratch = {0};
    Request request = pass_on(writer->engine->setup.ranks, (Request){0}, &scratch);
    more = request.tiles > 0;
    if (more)
      ranks_gather(writer->engine->setup.ranks, answer(writer, request, NULL, &scratch), FOR_FIRST_RANK,
                   &scratch);
    arena_free(&scratch);
  }
}

bool core_file_write(const Engine *engine, Time now, const char *path, const char *report,
                     Diagnostics *diagnostics) {
  Writer writer = {.engine = engine, .now = now};
  find_shares(&writer);
  describe_file(&writer, report);
  bool ok = true;
  if (ranks_is_first(engine->setup.ranks)) {
    ok = image_write(&writer.image, diagnostics, path, &(BlobSource){fill, &writer});
    pass_on(engine->setup.ranks, (Request){0}, &writer.arena);
  } else {
    serve(&writer);
  }
  arena_free(&writer.arena);
  return ok;
}
