// Gathers tiles into messages.
#include "report/stories.h"

#include <inttypes.h>
#include <string.h>

// After this many stories of one plot, the rest share a message, so that the log stays short.
enum { STORIES_PER_PLOT = 4 };

typedef struct Plot {
  uint32_t last_tile;
  size_t count;
  uint64_t numbers[STORIES_PER_PLOT + 1];
  Message *messages[STORIES_PER_PLOT + 1];
} Plot;

uint64_t plot_number(uint64_t plot, uint64_t number) {
  uint64_t mixed = (plot * 0x94d049bb133111ebU + number + 1) * 0x9e3779b97f4a7c15U;
  return (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9U;
}

uint64_t plot_text(uint64_t plot, const char *text) {
  return plot_number(plot, text ? hash_bytes(0, text, strlen(text)) : 0);
}

uint64_t plot_place(uint64_t plot, Place place) {
  return plot_number(plot_text(plot, place.file), place.line);
}

static void add_tile(Arena *arena, Message *message, uint32_t tile) {
  const TileRun *last = message->tiles.count ? &message->tiles.items[message->tiles.count - 1] : NULL;
  if (last && last->first + (last->count - 1) * last->step == tile) return;
  tile_set_add(arena, &message->tiles, tile);
  message->tile_count++;
}

static Message *start_message(Stories *stories, uint32_t tile, const void *subject) {
  Arena *arena = stories->report->ending.arena;
  Message *message = ARENA_NEW(arena, Message);
  *message = (Message){.kind = stories->kind, .code = stories->code, .tile = tile, .at = NO_PLACE};
  VEC_PUSH(arena, stories->report->messages, message);
  VEC_PUSH(arena, stories->drafts, (Draft){message, subject});
  return message;
}

Message *stories_add(Stories *stories, Story story, uint32_t tile, const void *subject) {
  Arena *arena = stories->report->ending.arena;
  if (stories->report->focus != NOWHERE && stories->report->focus != tile) return NULL;
  Plot *plot = table_get(&stories->plots, &story.plot, sizeof story.plot);
  if (!plot) {
    plot = ARENA_NEW(arena, Plot);
    table_put(arena, &stories->plots, &story.plot, sizeof story.plot, plot);
  } else if (stories->once_a_tile && plot->last_tile == tile) {
    return NULL;
  }
  plot->last_tile = tile;
  size_t at = 0;
  while (at < plot->count && at < STORIES_PER_PLOT && plot->numbers[at] != story.number) at++;
  if (at == plot->count) {
    plot->numbers[plot->count] = story.number;
    plot->messages[plot->count++] = start_message(stories, tile, subject);
  }
  Message *message = plot->messages[at];
  message->varies |= plot->numbers[at] != story.number;
  add_tile(arena, message, tile);
  return message;
}

const char *message_tiles(const Report *report, const Message *message) {
  Arena *arena = report->ending.arena;
  const char *first = tile_text(arena, report->ending.image, message->tile);
  if (message->tile_count == 1) return first;
  return arena_printf(arena, "%u tiles%s, first %s", message->tile_count,
                      message->varies ? " with various numbers" : "", first);
}

void message_remark(const Report *report, Message *message, uint32_t tile, Place at, const char *format,
                    ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = arena_vprintf(report->ending.arena, format, arguments);
  va_end(arguments);
  VEC_PUSH(report->ending.arena, message->remarks, (Remark){text, tile, at});
}

void message_locate(const Report *report, Message *message, uint16_t instruction) {
  const Kernel *kernel = ending_kernel(&report->ending, message->tile);
  message->at = instruction_place(kernel, instruction);
  message->details.kernel = detail_of((uint64_t)(kernel - report->ending.image->kernels.items));
  message->details.address = detail_of(instruction);
}

void message_locate_thread(const Report *report, Message *message, const ThreadEnd *thread) {
  message_locate(report, message, thread->instruction);
  message->at = thread_place(&report->ending, thread);
}

const char *counted(Arena *arena, uint64_t count, const char *noun) {
  return arena_printf(arena, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}
