// A wavelet is only bits, so an `i32` that is received as an `sp` is a wrong number, and no run can tell.
//
// An *end* is all that a kernel plainly sends, or plainly receives, on one color. We know its types but not
// their order, and a path may carry several, or take each to another receiver. So two ends disagree only if
// the sender has a type that the receiver never reads, and the receiver reads one that is never sent. A type
// that the source gives explicitly, as by a cast, is never the one at fault.
//
// A cast at the receivers also tells `carbide` that a send against its socket's declared type is meant.
//
// Routes are followed for this only if there may be such a send, or if two ends on one color
// disagree, wherever they are.
#include "driver/types.h"

#include "driver/follow.h"

// The types of an end, by bit. Those that agree have one bit.
typedef struct EndTypes {
  unsigned all, implied, cast;
} EndTypes;

typedef struct EndUse {
  const SocketFacts *socket;
  CarriedType carried;
} EndUse;

typedef VEC(EndUse) EndUses;

static unsigned type_bit(ScalarType type) {
  ScalarType first = 0;
  while (!types_agree(first, type)) first++;
  return 1U << first;
}

// A kernel that writes its own routes may use a socket for any path. Plain data also starts `wavelet`.
static EndUses uses_of(Arena *arena, const Variant *variant, int color, bool sends) {
  EndUses uses = {0};
  VEC_EACH (socket, variant->interface.sockets) {
    if (socket->color != color || variant->interface.routes_at_run_time) continue;
    CarriedTypes types = sends ? socket->sent_types : socket->received_types;
    VEC_EACH (carried, types) VEC_PUSH(arena, uses, (EndUse){socket, *carried});
    const Signature *handler = sends ? NULL : signature_find(socket->handlers, "wavelet");
    if (!handler || !handler->types.count) continue;
    ScalarType type = handler->types.items[0];
    bool takes_part = handler->types.count > 1 || type_words(type) == 1;
    VEC_PUSH(arena, uses, (EndUse){socket, {type, takes_part, handler->at}});
  }
  return uses;
}

static EndTypes types_of(EndUses uses) {
  EndTypes types = {0};
  VEC_EACH (use, uses) {
    types.all |= type_bit(use->carried.type);
    *(use->carried.is_explicit ? &types.cast : &types.implied) |= type_bit(use->carried.type);
  }
  return types;
}

static bool disagree(EndTypes sent, EndTypes received) {
  return sent.implied & ~received.all && received.implied & ~sent.all;
}

static const EndUse *first_without_match(EndUses uses, EndTypes other) {
  const EndUse *use = uses.items;
  while (use->carried.is_explicit || type_bit(use->carried.type) & other.all) use++;
  return use;
}

static void note_declaration(Paint *paint, Diagnostic *warning, const SocketFacts *socket) {
  if (socket->type)
    diagnostic_note(warning, place_location(paint, socket->at), "`%s` is declared %s", socket->name,
                    socket->type);
}

static void report(Paint *paint, EndUses sends, EndUses receives) {
  const EndUse *send = first_without_match(sends, types_of(receives)),
               *receive = first_without_match(receives, types_of(sends));
  FilePlace there = receive->carried.at;
  Diagnostic warning = diagnostic_warning(CODE_TYPES_DISAGREE, place_location(paint, send->carried.at),
                                          "types disagree: `%s` sends %s on color %d, but its route leads to "
                                          "a receive of %s, and nothing converts "
                                          "it; give both ends one type, or cast one if the bits are meant",
                                          send->socket->name, type_name(send->carried.type),
                                          send->socket->color, type_name(receive->carried.type));
  note_declaration(paint, &warning, send->socket);
  diagnostic_note(&warning, place_location(paint, there), "`%s` receives %s here", receive->socket->name,
                  type_name(receive->carried.type));
  note_declaration(paint, &warning, receive->socket);
  paint_say_once(paint, arena_printf(paint->arena, "%s:%d", there.file, there.line), &warning);
}

// A message goes to one tile of its bank, so it is wrong only if none of them would do.
static void check_end(Paint *paint, const Fabric *fabric, Variant *sender, int color, const Reach *reach) {
  EndUses sends = uses_of(paint->arena, sender, color, true);
  bool is_message = sender->banks & 1U << color;
  bool has_right_one = false;
  sender->casts[color] = ~0U;
  for (uint32_t i = 0; i < reach->count; i++) {
    Listener listener = reach->listeners[i];
    EndUses receives =
        uses_of(paint->arena, listener_model(fabric, listener), listener_color(listener), false);
    bool is_wrong = disagree(types_of(sends), types_of(receives));
    has_right_one |= !is_wrong;
    sender->casts[color] &= types_of(receives).cast;
    if (is_message ? !has_right_one && i == reach->count - 1 : is_wrong) report(paint, sends, receives);
  }
}

// The distinct ends on each color, by direction.
typedef struct KindsOfEnd {
  VEC(EndTypes) sent[COLOR_COUNT], received[COLOR_COUNT];
  Table known;
} KindsOfEnd;

static void add_kind(Arena *arena, KindsOfEnd *kinds, int color, bool sends, EndTypes types) {
  if (table_add(arena, &kinds->known,
                arena_printf(arena, "%d %d %u %u", color, sends, types.implied, types.cast)))
    VEC_PUSH(arena, *(sends ? &kinds->sent[color] : &kinds->received[color]), types);
}

// A route may also change the color of what it carries.
static bool may_disagree(const Fabric *fabric, const KindsOfEnd *kinds) {
  uint32_t changed = 0;
  VEC_EACH (site, fabric->sites)
    VEC_EACH (entry, (*site)->routes)
      if (entry->route.color != entry->route.from_color)
        changed |= 1U << entry->route.color | 1U << entry->route.from_color;
  for (int from = 0; from < COLOR_COUNT; from++) {
    for (int to = 0; to < COLOR_COUNT; to++) {
      if (from != to && !(changed >> from & changed >> to & 1)) continue;
      VEC_EACH (sent, kinds->sent[from])
        VEC_EACH (received, kinds->received[to])
          if (disagree(*sent, *received)) return true;
    }
  }
  return false;
}

void warn_of_disagreeing_types(Paint *paint, const Fabric *fabric) {
  Arena *arena = paint->arena;
  // Variants that receive the same types at one place are one listener, so that the sets stay small.
  const Variant **readers = ARENA_ARRAY(arena, const Variant *, fabric->variants.count *COLOR_COUNT);
  Table models = {0};
  KindsOfEnd kinds = {0};
  bool sends_another_type = false;
  VEC_EACH (each, fabric->variants) {
    VEC_EACH (socket, (*each)->interface.sockets) {
      if (socket->color == NO_INDEX) continue;
      VEC_EACH (carried, socket->sent_types)
        sends_another_type |= socket->type && !string_equal(socket->type, type_name(carried->type));
      add_kind(arena, &kinds, socket->color, true, types_of(uses_of(arena, *each, socket->color, true)));
      EndUses uses = uses_of(arena, *each, socket->color, false);
      if (!uses.count) continue;
      EndTypes types = types_of(uses);
      add_kind(arena, &kinds, socket->color, false, types);
      FilePlace at = uses.items[0].carried.at;
      const char *key =
          arena_printf(arena, "%d %u %u %d %s", socket->color, types.cast, types.implied, at.line, at.file);
      if (!table_find(&models, key)) table_set(arena, &models, key, *each);
      readers[listener_of(*each, socket->color)] = table_find(&models, key);
    }
  }
  if (!sends_another_type && !may_disagree(fabric, &kinds)) return;
  const Reach **reaches = follow_to_readers(paint, fabric, readers);
  for (Listener end = 0; end < fabric->variants.count * COLOR_COUNT; end++)
    if (reaches[end])
      check_end(paint, fabric, fabric->variants.items[end / COLOR_COUNT], listener_color(end), reaches[end]);
}
