// Gives each named handler its task ID. A call such as `edge()` is a control wavelet that carries only an ID,
// and every PE that it reaches starts the task with that ID. So the handlers of one name that one sender
// reaches form a *group*, which has one ID and one encoding of its arguments. If sender `a` reaches the
// kernels `j` and `k`, and sender `b` reaches `k` and `m`, then `edge` in all three is one group. Each
// handler points toward its group's *leader*, which holds what is agreed.
//
// Two groups need different IDs if they can meet on a PE, as handlers that it has or as calls that it is
// sent. A listing with no source cannot be compiled again, so its groups are *fixed* and go first. Each other
// group keeps its leader's ID if that is free, or else takes the highest free one.
//
// Variants with the same handlers are settled as one, by the first of them, which is their *model*.
//
// The host is a sender at each entrance, but it may never call anything. So what it cannot agree on is no
// error here: entrances.c notes it, and the call is refused if it is ever made. Unless `host` is given, an
// entrance also leaves alone the dispatches that a kernel sends to, whose code and timing would change.
#include "driver/handlers.h"

#include "driver/reach.h"
#include "handlers/files.h"

// What each sender reaches, each set once.
typedef struct Senders {
  Table known;
  VEC(const Reach *) reaches;
} Senders;

// A group, as the handler that speaks for it, and the models whose PEs have it or are sent it.
typedef struct Group {
  Signature *leader;
  VEC(const Variant *) models;
  bool is_fixed; // its ID stands in a listing with no source
} Group;

typedef struct Agreement {
  Paint *paint;
  const Fabric *fabric;
  Table by_leader;
  VEC(Group *) groups;
  const Signature *(*holders)[TASK_COUNT]; // for each model
} Agreement;

void handlers_find_models(Paint *paint, const Fabric *fabric) {
  Table models = {0};
  VEC_EACH (each, fabric->variants) {
    Variant *variant = *each;
    Text key = {.arena = paint->arena};
    text_printf(&key, "%s\n", variant->source ? variant->source : variant->given_listing);
    VEC_EACH (socket, variant->interface.sockets) {
      text_printf(&key, "%s %d %d\n", socket->name, socket->color, socket->plain_receive.file != NULL);
      VEC_EACH (handler, socket->handlers)
        text_printf(&key, "%s %d %d %d\n", signature_text(paint->arena, handler), handler->id, handler->index,
                    handler->scale);
    }
    variant->model = table_find(&models, text_string(&key));
    if (variant->model) continue;
    variant->model = variant;
    table_set(paint->arena, &models, text_string(&key), variant);
  }
}

static Signature *leader_of(Signature *handler) {
  Signature *leader = handler;
  while (leader->agrees_with) leader = leader->agrees_with;
  if (leader != handler) handler->agrees_with = leader;
  return leader;
}

Signature handler_agreed(Signature *handler) {
  return *leader_of(handler);
}

// The host has no `sender` and no `socket`.
static void join(Paint *paint, const Variant *sender, const SocketFacts *socket, Signature *first,
                 Signature *other) {
  const char *ours = signature_text(paint->arena, first), *theirs = signature_text(paint->arena, other);
  if (!string_equal(ours, theirs)) {
    if (!sender) return;
    Location at = place_location(paint, other->at);
    if (!said_add(&paint->said, &(Diagnostic){.code = CODE_SIGNATURES_DIFFER, .at = at, .subject = ours}))
      return;
    Diagnostic error = signatures_differ(sender->source ? sender->source : sender->given_listing);
    diagnostic_note(&error, place_location(paint, socket->sends), "socket `%s`, on color %d, reaches both",
                    socket->name, socket->color);
    diagnostic_note(&error, place_location(paint, first->at), "one is `%s`", ours);
    diagnostic_note(&error, at, "the other is `%s`", theirs);
    say_diagnostic(paint->diagnostics, &error);
    return;
  }
  first = leader_of(first);
  other = leader_of(other);
  if (first == other) return;
  other->agrees_with = first;
  if (first->index != other->index || first->scale != other->scale) first->index = first->scale = NO_INDEX;
}

static void join_reached(Paint *paint, const Fabric *fabric, const Reach *reach, const Variant *sender,
                         const SocketFacts *socket) {
  Table by_name = {0};
  Handlers handlers = reached_handlers(paint->arena, fabric, reach);
  VEC_EACH (handler, handlers) {
    Signature *first = table_find(&by_name, (*handler)->name);
    if (first)
      join(paint, sender, socket, first, *handler);
    else
      table_set(paint->arena, &by_name, (*handler)->name, *handler);
  }
}

static bool has_handler(const Variant *receiver, int color, const char *name) {
  VEC_EACH (reader, receiver->interface.sockets)
    if (reader->color == color && signature_find(reader->handlers, name)) return true;
  return false;
}

static void check_plain_sends(Paint *paint, const SocketFacts *socket, const Variant *receiver, int color) {
  FilePlace dispatch = {0};
  bool has_wavelet = false;
  VEC_EACH (reader, receiver->interface.sockets) {
    if (reader->color != color) continue;
    if (reader->plain_receive.file) return;
    if (!dispatch.file) dispatch = reader->dispatch;
    VEC_EACH (handler, reader->handlers) has_wavelet |= handler->id == NO_INDEX;
  }
  FilePlace send = has_wavelet ? socket->packed_send : socket->plain_send;
  VEC_EACH (call, socket->doubtful_calls)
    if (!send.file && !has_handler(receiver, color, call->name))
      send = has_wavelet ? call->packed_send : call->plain_send;
  if (!send.file || !dispatch.file) return;
  Location at = place_location(paint, send);
  Diagnostic warning =
      has_wavelet
          ? diagnostic_warning(
                CODE_ONCE_PER_WAVELET, at,
                "these 16-bit values travel in pairs, and the handler that color %d reaches runs once per "
                "wavelet, not once per value; send `wavelet(...)` calls, or use `wv:`",
                color)
          : diagnostic_warning(
                CODE_NO_WAVELET_HANDLER, at,
                "no wavelet handler: plain data on color %d reaches a dispatch with only named handlers, "
                "and will stay in its queue; call a handler, or name one `wavelet`",
                color);
  diagnostic_note(&warning, place_location(paint, dispatch), "the dispatch is here");
  paint_say_once(paint, arena_printf(paint->arena, "%s:%d", dispatch.file, dispatch.line), &warning);
}

static Group *group_of(Agreement *agreement, Signature *handler) {
  Arena *arena = agreement->paint->arena;
  Signature *leader = leader_of(handler);
  Group *group = table_get(&agreement->by_leader, (const void *)&leader, sizeof leader);
  if (group) return group;
  group = ARENA_NEW(arena, Group);
  group->leader = leader;
  table_put(arena, &agreement->by_leader, (const void *)&leader, sizeof leader, group);
  VEC_PUSH(arena, agreement->groups, group);
  return group;
}

static void report_clash(Paint *paint, const Signature *handler, const Signature *other, const char *why) {
  Diagnostic error =
      diagnostic_error(CODE_OUT_OF_TASK_IDS, place_location(paint, handler->at),
                       "out of task IDs: one sender reaches two handlers `%s`, and %s", handler->name, why);
  diagnostic_note(&error, place_location(paint, other->at), "this is the other");
  say_diagnostic(paint->diagnostics, &error);
}

static void add_own_handlers(Agreement *agreement, const Variant *model) {
  Table own = {0};
  VEC_EACH (socket, model->interface.sockets) {
    VEC_EACH (handler, socket->handlers) {
      if (handler->id == NO_INDEX) continue;
      Group *group = group_of(agreement, handler);
      const Signature *twin = table_get(&own, (const void *)&group, sizeof group);
      if (twin && twin->id != handler->id)
        report_clash(agreement->paint, handler, twin,
                     "they are in one kernel, so they cannot share an ID; rename one");
      table_put(agreement->paint->arena, &own, (const void *)&group, sizeof group, handler);
      VEC_PUSH(agreement->paint->arena, group->models, model);
      if (model->source) continue;
      if (group->is_fixed && group->leader->id != handler->id)
        report_clash(agreement->paint, handler, group->leader, "their listings give them different IDs");
      group->is_fixed = true;
      group->leader->id = handler->id;
    }
  }
}

// A call goes to every PE that its socket reaches, and must start no other handler on one that lacks it.
static void add_visiting_calls(Agreement *agreement, const Reach *reach) {
  Arena *arena = agreement->paint->arena;
  Table seen = {0};
  Handlers handlers = reached_handlers(arena, agreement->fabric, reach);
  VEC_EACH (handler, handlers) {
    if ((*handler)->id == NO_INDEX || !table_add(arena, &seen, (*handler)->name)) continue;
    Group *group = group_of(agreement, *handler);
    for (uint32_t i = 0; i < reach->count; i++)
      VEC_PUSH(arena, group->models, listener_model(agreement->fabric, reach->listeners[i]));
  }
}

static const Signature *holder_of(const Agreement *agreement, const Group *group, int id) {
  VEC_EACH (model, group->models) {
    const Signature *holder = agreement->holders[(*model)->index][id];
    // Machine code offers one task on each of its sockets.
    if (holder && !(group->is_fixed && string_equal(holder->name, group->leader->name))) return holder;
  }
  return NULL;
}

static bool assign_id(Agreement *agreement, Group *group) {
  Paint *paint = agreement->paint;
  int id = group->leader->id;
  for (int next = TASK_COUNT - 1; holder_of(agreement, group, id); id = next--) {
    if (next >= TASK_FIRST_NAMED && !group->is_fixed) continue;
    Diagnostic error = diagnostic_error(
        CODE_OUT_OF_TASK_IDS, place_location(paint, group->leader->at),
        "out of task IDs: none is left for `%s` in all the kernels that its senders reach; the limit "
        "is %d named handlers",
        group->leader->name, TASK_COUNT - TASK_FIRST_NAMED);
    for (int held = TASK_COUNT - 1; held >= TASK_FIRST_NAMED; held--) {
      const Signature *holder = holder_of(agreement, group, held);
      if (holder)
        diagnostic_note(&error, place_location(paint, holder->at), "`%s` holds ID %d", holder->name, held);
    }
    say_diagnostic(paint->diagnostics, &error);
    return false;
  }
  group->leader->id = id;
  VEC_EACH (model, group->models) agreement->holders[(*model)->index][id] = group->leader;
  return true;
}

static bool assign_ids(Agreement *agreement) {
  VEC_EACH (group, agreement->groups)
    if ((*group)->is_fixed && !assign_id(agreement, *group)) return false;
  VEC_EACH (group, agreement->groups)
    if (!(*group)->is_fixed && !assign_id(agreement, *group)) return false;
  return true;
}

// False after an error.
static bool give_ids(Paint *paint, const Fabric *fabric, const Senders *senders) {
  Agreement agreement = {.paint = paint, .fabric = fabric};
  agreement.holders = arena_alloc(paint->arena, fabric->variants.count * sizeof *agreement.holders);
  VEC_EACH (variant, fabric->variants)
    if ((*variant)->model == *variant) add_own_handlers(&agreement, *variant);
  VEC_EACH (reach, senders->reaches) add_visiting_calls(&agreement, *reach);
  return !paint->diagnostics->errors && assign_ids(&agreement);
}

// False if another sender has the same reach.
static bool add_sender(Arena *arena, Senders *senders, const Reach *reach) {
  if (table_get(&senders->known, &reach->number, sizeof reach->number)) return false;
  table_put(arena, &senders->known, &reach->number, sizeof reach->number, senders);
  VEC_PUSH(arena, senders->reaches, reach);
  return true;
}

// For each Listener, whether a kernel may send to it.
static bool *find_served(Arena *arena, const Fabric *fabric, const Senders *kernels) {
  size_t count = fabric->variants.count * COLOR_COUNT;
  bool *served = ARENA_ARRAY(arena, bool, count);
  uint32_t unfollowed = 0;
  VEC_EACH (variant, fabric->variants)
    if ((*variant)->interface.routes_at_run_time) unfollowed |= (*variant)->colors.send;
  for (Listener listener = 0; listener < count; listener++)
    served[listener] = unfollowed & 1U << listener_color(listener);
  VEC_EACH (reach, kernels->reaches)
    for (uint32_t i = 0; i < (*reach)->count; i++) served[(*reach)->listeners[i]] = true;
  return served;
}

static void add_host(Paint *paint, const Fabric *fabric, Senders *senders) {
  const bool *served = find_served(paint->arena, fabric, senders);
  VEC_EACH (entrance, fabric->entrances) {
    bool meets_kernel = false;
    for (uint32_t i = 0; i < entrance->reach->count; i++)
      meets_kernel |= served[entrance->reach->listeners[i]];
    if ((paint->options->host || !meets_kernel) && add_sender(paint->arena, senders, entrance->reach))
      join_reached(paint, fabric, entrance->reach, NULL, NULL);
  }
}

// If the host cannot be given its IDs, this says nothing and leaves the handlers as they were.
static bool try_with_host(Paint *paint, const Fabric *fabric, Senders *senders) {
  Handlers all = {0};
  Signatures before = {0};
  VEC_EACH (variant, fabric->variants) {
    VEC_EACH (socket, (*variant)->interface.sockets) {
      VEC_EACH (handler, socket->handlers) {
        VEC_PUSH(paint->arena, all, handler);
        VEC_PUSH(paint->arena, before, *handler);
      }
    }
  }
  size_t kernel_count = senders->reaches.count;
  Diagnostics silent = {0}, *heard = paint->diagnostics;
  paint->diagnostics = &silent;
  add_host(paint, fabric, senders);
  bool agreed = give_ids(paint, fabric, senders);
  paint->diagnostics = heard;
  if (agreed) return true;
  senders->reaches.count = kernel_count;
  for (size_t i = 0; i < all.count; i++) *all.items[i] = before.items[i];
  return false;
}

bool handlers_agree(Paint *paint, const Fabric *fabric) {
  Senders senders = {0};
  VEC_EACH (sender, fabric->variants) {
    VEC_EACH (socket, (*sender)->interface.sockets) {
      const Reach *reach =
          socket->sends.file && socket->color != NO_INDEX ? (*sender)->reaches[socket->color] : NULL;
      if (!reach) continue;
      for (uint32_t i = 0; (socket->plain_send.file || socket->doubtful_calls.count) && i < reach->count; i++)
        check_plain_sends(paint, socket, listener_model(fabric, reach->listeners[i]),
                          listener_color(reach->listeners[i]));
      // Each message goes to one tile, so those that call no handler need no agreement among the receivers.
      if ((*sender)->banks & 1U << socket->color && !makes_calls(paint->arena, fabric, socket, reach))
        continue;
      if (add_sender(paint->arena, &senders, reach)) join_reached(paint, fabric, reach, *sender, socket);
    }
  }
  if (fabric->entrances.count && !paint->diagnostics->errors && try_with_host(paint, fabric, &senders))
    return true;
  return give_ids(paint, fabric, &senders);
}

// What was agreed for its group, at its own place.
static Signature as_agreed(Signature *handler) {
  Signature agreed = handler_agreed(handler);
  agreed.at = handler->at;
  return agreed;
}

const char *handlers_file_text(Paint *paint, const Fabric *fabric, const Variant *variant) {
  Arena *arena = paint->arena;
  Interface agreed = {0};
  VEC_EACH (socket, variant->model->interface.sockets) {
    SocketFacts facts = {.name = socket->name};
    VEC_EACH (handler, socket->handlers) VEC_PUSH(arena, facts.handlers, as_agreed(handler));
    Handlers handlers =
        reached_handlers(arena, fabric, socket->color == NO_INDEX ? NULL : variant->reaches[socket->color]);
    Table listed = {0};
    VEC_EACH (handler, handlers)
      if (table_add(arena, &listed, (*handler)->name)) VEC_PUSH(arena, facts.reaches, as_agreed(*handler));
    for (ScalarType type = 0; socket->color != NO_INDEX && variant->casts[socket->color] >> type; type++)
      if (variant->casts[socket->color] >> type & 1) VEC_PUSH(arena, facts.casts, type);
    VEC_PUSH(arena, agreed.sockets, facts);
  }
  return handler_file_write(arena, HANDLERS_AGREED, &agreed);
}
