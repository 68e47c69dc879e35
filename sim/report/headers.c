// Wrong headers, and messages that were left unfinished.
#include "report/headers.h"

#include "isa/message.h"

static const char *destination_text(Arena *arena, uint32_t header) {
  return arena_printf(arena, "(%u, %u)", bits_get(HEADER_X, header), bits_get(HEADER_Y, header));
}

const char *transit_text(Arena *arena, const Transit *transit) {
  return arena_printf(arena, "a message for %s", destination_text(arena, transit->header));
}

static const char *direction_text(const Ending *ending, const Event *event) {
  uint32_t y = bits_get(HEADER_Y, event->value), own = image_tile_y(ending->image, event->tile);
  if (y == own) return "in the sender's row, so bits 6 and 7 must be clear";
  return y < own ? "below the sender, so bit 7 must be set and bit 6 clear"
                 : "above the sender, so bit 6 must be set and bit 7 clear";
}

static const char *flaw_text(const Ending *ending, const Event *event) {
  Arena *arena = ending->arena;
  const char *to = destination_text(arena, event->value);
  switch ((HeaderFlaw)event->index) {
  case HEADER_IS_HALF: return "is a lone half-wavelet";
  case HEADER_IS_CONTROL: return "is a control wavelet";
  case HEADER_HAS_NO_LENGTH: return arena_printf(arena, "is for %s, with a length of 0", to);
  case HEADER_LEAVES_BANK:
    return arena_printf(arena, "is for %s, but its path leaves the bank's tiles after %s", to,
                        tile_text(arena, ending->image, (uint32_t)event->symbol));
  default: return arena_printf(arena, "is for %s, %s", to, direction_text(ending, event));
  }
}

const char *bad_header_text(const Ending *ending, const Event *event) {
  return arena_printf(ending->arena, "bad header: 0x%08x on color %u %s", event->value, event->color,
                      flaw_text(ending, event));
}

const char *bad_header_hint(const Event *event) {
  if (event->index == HEADER_LEAVES_BANK)
    return "a message goes along x and then along y, and each tile on its way needs `mp`; if this is "
           "payload, "
           "the message before it is longer than its header says";
  return "make the header with message_header; if this is payload, the message before it is longer than its "
         "header says";
}

// The rest of the message is only held up, and another entry says why.
static bool is_backed_up(const Ending *ending, const Transit *transit) {
  if (transit->input != PORT_C) {
    const Backlog *backlog = ending_backlog(ending, transit->tile, transit->input, transit->color);
    return backlog && backlog->full;
  }
  size_t count = 0;
  const ThreadEnd *threads = ending_threads(ending, transit->tile, &count);
  for (size_t i = 0; i < count; i++)
    if (threads[i].state == THREAD_SENDING && threads[i].color == transit->color) return true;
  return false;
}

static Place transit_place(const Ending *ending, const Transit *transit) {
  return transit->input == PORT_C
             ? instruction_place(ending_kernel(ending, transit->tile), transit->instruction)
             : NO_PLACE;
}

static void word_unfinished(const Report *report, Message *message, const Transit *transit) {
  Arena *arena = report->ending.arena;
  uint32_t length = bits_get(HEADER_LENGTH, transit->header);
  bool is_own = transit->input == PORT_C;
  if (is_own) message_locate(report, message, transit->instruction);
  message->text = arena_printf(
      arena, "%s: %s on color %u is unfinished: its header 0x%08x promises %s, and %u %s",
      message_tiles(report, message), transit_text(arena, transit), transit->color, transit->header,
      counted(arena, length, "wavelet"), length - transit->lacking,
      is_own ? "followed it" : arena_printf(arena, "came in by port %c", port_letter(transit->input)));
  message->hint = "a header's length counts the 32-bit wavelets after it: compare it with what is sent";
  message->details.color = detail_of(transit->color);
}

void report_unfinished(Report *report) {
  const Ending *ending = &report->ending;
  Stories stories = {.report = report, .kind = MESSAGE_ORPHAN, .code = CODE_UNFINISHED_MESSAGE};
  VEC_EACH (transit, ending->outcome->transits) {
    if (transit->state != TRANSIT_UNFINISHED || is_backed_up(ending, transit)) continue;
    uint64_t plot = plot_place(plot_number(transit->input, transit->color), transit_place(ending, transit));
    Story story = {plot, (uint64_t)bits_get(HEADER_LENGTH, transit->header) << 16 | transit->lacking};
    stories_add(&stories, story, transit->tile, transit);
  }
  VEC_EACH (draft, stories.drafts) word_unfinished(report, draft->message, draft->subject);
}
