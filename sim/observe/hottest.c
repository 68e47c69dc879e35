// What `profile` alone prints: the busiest kernels, lines and links.
#include "observe/profile.h"

#include "base/text.h"

#include <inttypes.h>

enum { SHOWN_KERNELS = 8, SHOWN_LINES = 10, SHOWN_WAITS = 5, SHOWN_LINKS = 5 };

// The heaviest few of the items that are offered; of equals, the earliest.
typedef struct Ranking {
  size_t room, count;
  struct {
    double weight;
    const void *item;
  } places[SHOWN_LINES + 1];
} Ranking;

static void ranking_offer(Ranking *ranking, double weight, const void *item) {
  if (weight <= 0) return;
  size_t at = ranking->count;
  for (; at > 0 && ranking->places[at - 1].weight < weight; at--)
    ranking->places[at] = ranking->places[at - 1];
  ranking->places[at].weight = weight;
  ranking->places[at].item = item;
  if (ranking->count < ranking->room) ranking->count++;
}

static double percent(uint64_t part, uint64_t whole) {
  return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void print_shares(const ProfileSums *sums, const KernelCycles *kernel, const char *name, FILE *out) {
  uint64_t whole = kernel->tiles * sums->ending->outcome->cycles;
  fprintf(out, "%9.1f%% %9.1f%% %9.1f%% %9.1f%% %8" PRIu64 "  %s\n", percent(kernel->cycles.issuing, whole),
          percent(kernel->cycles.receiving, whole), percent(kernel->cycles.sending, whole),
          percent(profile_idle(sums, kernel), whole), kernel->tiles,
          diag_printable(sums->ending->arena, name));
}

// By each tile's share, since one slow tile holds up a whole fabric.
static void print_kernels(const ProfileSums *sums, FILE *out) {
  const Image *image = sums->ending->image;
  Ranking ranking = {.room = SHOWN_KERNELS};
  for (size_t i = 0; i < image->kernels.count; i++)
    ranking_offer(&ranking, percent(sums->kernels[i].cycles.issuing, sums->kernels[i].tiles),
                  &sums->kernels[i]);
  fprintf(out, "\nBusiest kernels, as shares of the run's %" PRIu64 " cycles\n",
          sums->ending->outcome->cycles);
  fprintf(out, "%10s %10s %10s %10s %8s\n", "issuing", "recv wait", "send wait", "idle", "tiles");
  for (size_t i = 0; i < ranking.count; i++) {
    const KernelCycles *cycles = ranking.places[i].item;
    const Kernel *kernel = &image->kernels.items[cycles - sums->kernels];
    Text name = {.arena = sums->ending->arena};
    text_printf(&name, "%s, first on %s", kernel->name, tile_text(name.arena, image, cycles->first_tile));
    if (kernel->bindings && *kernel->bindings) text_printf(&name, ": %s", kernel->bindings);
    print_shares(sums, cycles, text_string(&name), out);
  }
  if (image->kernels.count > 1) print_shares(sums, &sums->total, "all", out);
}

static const char *line_text(const ProfileSums *sums, const LineCycles *line) {
  Arena *arena = sums->ending->arena;
  return diag_printable(arena, arena_printf(arena, "%s  %s", place_text(arena, line->at),
                                            place_source(arena, sums->ending->image, line->at)));
}

static void print_stalls(const ProfileSums *sums, FILE *out) {
  Ranking ranking = {.room = SHOWN_WAITS};
  VEC_EACH (line, sums->total.lines) {
    uint64_t stalled = 0;
    for (Stall stall = 0; stall < STALL_KINDS; stall++) stalled += line->cycles.stalls[stall];
    ranking_offer(&ranking, (double)stalled / (double)line->tiles, line);
  }
  if (!ranking.count) return;
  fputs("\nStalls, which are part of issuing, in cycles for each tile that runs the line\n", out);
  fprintf(out, "%10s %10s %10s %10s %8s\n", "bank clash", "for store", "for result", "work", "tiles");
  for (size_t i = 0; i < ranking.count; i++) {
    const LineCycles *line = ranking.places[i].item;
    double tiles = (double)line->tiles;
    for (Stall stall = 0; stall < STALL_KINDS; stall++)
      fprintf(out, "%10.0f ", (double)line->cycles.stalls[stall] / tiles);
    fprintf(out, "%10.0f %8" PRIu64 "  %s\n", (double)line->cycles.issuing / tiles - ranking.places[i].weight,
            line->tiles, line_text(sums, line));
  }
}

static void print_lines(const ProfileSums *sums, bool waits, FILE *out) {
  Ranking ranking = {.room = waits ? SHOWN_WAITS : SHOWN_LINES};
  VEC_EACH (line, sums->total.lines) {
    uint64_t cycles = waits ? line->cycles.receiving + line->cycles.sending : line->cycles.issuing;
    ranking_offer(&ranking, (double)cycles / (double)line->tiles, line);
  }
  if (!ranking.count) return;
  fprintf(out, "\n%s, in cycles for each tile that runs the line\n",
          waits ? "Longest waits" : "Hottest lines");
  fprintf(out, "%10s %10s %10s %10s %8s\n", "issuing", "recv wait", "send wait", "of the run", "tiles");
  for (size_t i = 0; i < ranking.count; i++) {
    const LineCycles *line = ranking.places[i].item;
    double tiles = (double)line->tiles;
    fprintf(out, "%10.0f %10.0f %10.0f %9.1f%% %8" PRIu64 "  %s\n", (double)line->cycles.issuing / tiles,
            (double)line->cycles.receiving / tiles, (double)line->cycles.sending / tiles,
            100 * ranking.places[i].weight / (double)sums->ending->outcome->cycles, line->tiles,
            line_text(sums, line));
  }
}

static void print_link(const ProfileSums *sums, const Traffic *first, uint64_t wavelets, FILE *out) {
  const Ending *ending = sums->ending;
  const Traffic *end = sums->profile->traffic.items + sums->profile->traffic.count;
  uint32_t to = ending_neighbour(ending, first->tile, first->port);
  fprintf(out, "%10" PRIu64 " %9.1f%%  %s -> %s:", wavelets, percent(wavelets, ending->outcome->cycles),
          tile_text(ending->arena, ending->image, first->tile),
          to == NOWHERE ? "the edge" : tile_text(ending->arena, ending->image, to));
  for (const Traffic *traffic = first; traffic < end && traffic->tile == first->tile; traffic++)
    if (traffic->port == first->port)
      fprintf(out, "%s color %u", traffic == first ? "" : ",", traffic->color);
  fputc('\n', out);
}

// A link is named by the traffic of its lowest color.
static void print_links(const ProfileSums *sums, FILE *out) {
  Ranking ranking = {.room = SHOWN_LINKS};
  const Traffic *traffic = sums->profile->traffic.items;
  for (size_t i = 0, count = sums->profile->traffic.count; i < count;) {
    const Traffic *firsts[PORT_NONE] = {0};
    uint64_t wavelets[PORT_NONE] = {0};
    for (uint32_t tile = traffic[i].tile; i < count && traffic[i].tile == tile; i++) {
      if (!firsts[traffic[i].port]) firsts[traffic[i].port] = &traffic[i];
      wavelets[traffic[i].port] += traffic[i].wavelets;
    }
    for (Port port = PORT_L; port < PORT_C; port++)
      ranking_offer(&ranking, (double)wavelets[port], firsts[port]);
  }
  if (!ranking.count) return;
  fprintf(out, "\nBusiest links\n%10s %10s\n", "wavelets", "of the run");
  for (size_t i = 0; i < ranking.count; i++)
    print_link(sums, ranking.places[i].item, (uint64_t)ranking.places[i].weight, out);
}

void profile_print_hottest(const ProfileSums *sums, FILE *out) {
  print_kernels(sums, out);
  print_lines(sums, false, out);
  print_lines(sums, true, out);
  print_stalls(sums, out);
  print_links(sums, out);
  fputs("\n`paint explain` says of each loop which vector instruction it became, or why it did not.\n", out);
}
