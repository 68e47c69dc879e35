// Chooses the threads, and the rows that each gets.
#include "fast/bands/cut.h"

#include "base/cgroup.h"

#include <sched.h>
#include <unistd.h>

// A smaller band would gain too little to pay for its meetings on a busy host.
enum { LEAST_TILES_FOR_A_THREAD = 2048 };

static int64_t usable_cores(const Ranks *ranks) {
  if (!ranks_allow_threads(ranks)) return 1;
  cpu_set_t allowed;
  int64_t online = sysconf(_SC_NPROCESSORS_ONLN);
  int64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : online;
  return ranks && cores > online / ranks->neighbours ? online / ranks->neighbours : cores;
}

size_t cut_choose_threads(const EngineSetup *setup) {
  const Layout *layout = setup->layout;
  int64_t ranks = (int64_t)ranks_count(setup->ranks);
  int64_t threads = setup->threads ? setup->threads : layout->tile_count / LEAST_TILES_FOR_A_THREAD / ranks;
  if (threads > layout->image->height / ranks) threads = layout->image->height / ranks;
  if (threads > usable_cores(setup->ranks)) threads = usable_cores(setup->ranks);
  if (threads > 1 && !setup->threads) {
    int64_t share = cgroup_limits("").cores / (setup->ranks ? setup->ranks->neighbours : 1);
    if (threads > share) threads = share;
  }
  return (size_t)ranks_least(setup->ranks, threads < 1 ? 1 : threads);
}

static bool may_send_by(const FastLayout *cut, const Layout *layout, uint32_t tile, Port link) {
  const Program *program = layout_program(layout, tile);
  if (program && cut->programs[program->index].reroutes) return true;
  for (int color = 0; color < COLOR_COUNT; color++) {
    const Route *route = layout_painted(layout, tile)->routes[color];
    if (route && route_is_by_header(route)) return true;
    for (int i = 0; route && i < route->position_count; i++)
      if (position_outputs(route->positions[i]) >> link & 1) return true;
  }
  return false;
}

static bool any_border_is_crossed(const FastLayout *cut, const Layout *layout) {
  for (size_t band = 1; band < cut->band_count && cut->band_starts[band] < layout->tile_count; band++)
    for (uint32_t tile = cut->band_starts[band]; tile < cut->band_starts[band] + layout->width; tile++)
      if (may_send_by(cut, layout, tile, PORT_D) || may_send_by(cut, layout, tile - layout->width, PORT_U))
        return true;
  return false;
}

// A row's work is taken to follow its cores, with a little for its routers.
void cut_into_bands(FastLayout *cut, const Layout *layout, Arena *arena, size_t count) {
  enum { CORE_WEIGHT = 8 };
  size_t rows = layout->image->height, used = count < rows ? count : rows;
  uint64_t *below = ARENA_ARRAY(arena, uint64_t, rows + 1);
  VEC_EACH (patch, layout->image->patches)
    for (size_t row = 0; row < patch->tiles.rows; row++)
      below[patch->tiles.y + row * patch->tiles.dy + 1] +=
          (uint64_t)patch->tiles.columns * (patch->kernel == NO_INDEX ? 1 : CORE_WEIGHT);
  for (size_t row = 0; row < rows; row++) below[row + 1] += below[row];
  cut->band_count = count;
  cut->band_starts = ARENA_ARRAY(arena, uint32_t, count + 1);
  size_t row = 0;
  for (size_t band = 1; band < used; band++) {
    size_t last = rows - (used - band);
    row++;
    while (row < last && below[row] * used < below[rows] * band) row++;
    cut->band_starts[band] = (uint32_t)row * layout->width;
  }
  for (size_t band = used; band <= count; band++) cut->band_starts[band] = layout->tile_count;
  cut->bands_meet = any_border_is_crossed(cut, layout);
}

// A wire may be quicker than a hop.
Time cut_lookahead(const FastBand *fast) {
  const FastLayout *cut = fast->layout;
  if (cut->band_count == 1) return NEVER;
  VEC_EACH (open, fast->band.layout->edge->ports)
    if ((*open)->port.kind == PORT_WIRE &&
        cut_band_of(cut, (*open)->port.entry.tile) != cut_band_of(cut, (*open)->port.exit.tile))
      return 1;
  const Machine *machine = fast->band.machine;
  return cut->bands_meet || fast->caution.any_tile_reroutes
             ? earlier(machine->hop.latency, machine->hop.credit)
             : NEVER;
}

size_t cut_band_of(const FastLayout *cut, uint32_t tile) {
  size_t band = 0;
  while (cut->band_starts[band + 1] <= tile) band++;
  return band;
}
