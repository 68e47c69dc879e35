// Arranges a kernel's cues by instruction, and takes in those that say what is always so.
#include "sanitize/shadow.h"

#include <string.h>

static uint32_t argument(const Cue *cue, size_t position) {
  return cue->terms.items[position].value;
}

static void raise_to(uint32_t *count, uint32_t least) {
  if (*count < least) *count = least;
}

static void count_numbers(Guide *guide, const Kernel *kernel) {
  guide->thread_count = 1;
  VEC_EACH (cue, kernel->cues) {
    if (cue->kind == CUE_KEEP) raise_to(&guide->kept_count, argument(cue, 0) + 1);
    if (cue->kind == CUE_THREAD || cue->kind == CUE_FORK)
      raise_to(&guide->thread_count, argument(cue, 0) + 1);
    if (cue->kind == CUE_FORK) raise_to(&guide->thread_count, argument(cue, 1) + argument(cue, 2));
  }
}

static void find_forks(Guide *guide, Arena *arena, const Kernel *kernel) {
  guide->forks = ARENA_ARRAY(arena, const Cue *, guide->thread_count);
  VEC_EACH (cue, kernel->cues)
    for (uint32_t k = 0; cue->kind == CUE_FORK && k < argument(cue, 2); k++)
      guide->forks[argument(cue, 1) + k] = cue;
  guide->forks[0] = NULL;
}

static void expose_variables(Guide *guide, Arena *arena, const Kernel *kernel) {
  guide->exposures = ARENA_ARRAY(arena, uint8_t, kernel->symbols.count + 1);
  guide->globals = ARENA_ARRAY(arena, uint8_t, MEMORY_WORDS);
  VEC_EACH (cue, kernel->cues) {
    bool exposes = cue->kind == CUE_SHARED || cue->kind == CUE_SIGNAL;
    const Symbol *symbol = exposes ? kernel_symbol(kernel, cue->name) : NULL;
    if (symbol)
      guide->exposures[symbol - kernel->symbols.items + 1] =
          cue->kind == CUE_SIGNAL ? EXPOSURE_SIGNAL : EXPOSURE_LOCAL;
  }
  VEC_EACH (symbol, kernel->symbols) {
    uint8_t *exposure = &guide->exposures[symbol - kernel->symbols.items + 1];
    if (!symbol->exported || symbol->address >= MEMORY_WORDS) continue;
    if (*exposure != EXPOSURE_SIGNAL) *exposure = EXPOSURE_GLOBAL;
    memset(guide->globals + symbol->address, *exposure, symbol_words(symbol));
  }
}

static void fill_stations(Guide *guide, Arena *arena, const Program *program) {
  const Kernel *kernel = program->kernel;
  bool *in_library = ARENA_ARRAY(arena, bool, kernel->files.count + 1);
  guide->stations = ARENA_ARRAY(arena, Station, program_places(program));
  uint32_t next = 0;
  uint16_t thread = 0;
  for (size_t place = 0; place < program_places(program); place++) {
    Station *station = &guide->stations[place];
    *station = (Station){.first_cue = next, .lines = {NO_INDEX, NO_INDEX, NO_INDEX}};
    for (; next < kernel->cues.count && kernel->cues.items[next].address <= program->code_address + 2 * place;
         next++) {
      const Cue *cue = &kernel->cues.items[next];
      station->copies |= cue->kind == CUE_COPY;
      in_library[cue->at.file] |= cue->kind == CUE_LIBRARY;
      if (cue->kind == CUE_LINE && argument(cue, 0) < SLOT_S)
        station->lines[argument(cue, 0)] = (int32_t)next;
      if (cue->kind != CUE_THREAD) continue;
      thread = (uint16_t)argument(cue, 0);
      if (!station->function_thread && !guide->forks[thread]) station->function_thread = thread;
    }
    station->end_cue = next;
    station->thread = thread;
  }
  VEC_EACH (note, kernel->notes) {
    Station *station = &guide->stations[(note->address - program->code_address) / 2];
    SourceLine at =
        station->lines[SLOT_D] == NO_INDEX ? note->at : kernel->cues.items[station->lines[SLOT_D]].at;
    station->in_library = at.line && in_library[at.file];
  }
}

const Guide *guide_new(Arena *arena, const Program *program) {
  Guide *guide = ARENA_NEW(arena, Guide);
  guide->stack = ARENA_ARRAY(arena, uint32_t, CUE_STACK);
  count_numbers(guide, program->kernel);
  find_forks(guide, arena, program->kernel);
  expose_variables(guide, arena, program->kernel);
  fill_stations(guide, arena, program);
  return guide;
}
