// A PE has 8 input and 8 output queues, and each serves one color. So sockets of one color share a queue.
// Those that an attribute *pins* to a number come first, and the rest take the lowest free one, in the
// order of their declarations.
#include "lower/channels/queues.h"

#include "lower/channels/sockets.h"
#include "lower/values/value.h"

typedef struct Queues {
  bool is_output;
  Channel *holders[QUEUE_COUNT];
} Queues;

static int *queue_of(const Queues *queues, Channel *socket) {
  return queues->is_output ? &socket->ir->output_queue : &socket->ir->input_queue;
}

static bool needs_queue(const Queues *queues, Channel *socket) {
  return (queues->is_output ? socket->facts->sends : socket->facts->receives).file &&
         *queue_of(queues, socket) == NO_INDEX;
}

static bool pin_queue(Lower *lower, Queues *queues, Channel *socket) {
  int queue = queues->is_output ? socket->pinned_output : socket->pinned_input;
  if (queue == NO_INDEX) return true;
  const Channel *holder = queues->holders[queue];
  if (holder && !share_color(holder->ir, socket->ir)) {
    Diagnostic error =
        diagnostic_error(CODE_QUEUE_ALREADY_TAKEN, socket->ir->at,
                         "queue already taken: '%s' asks for queue %d, but has another color than its holder",
                         socket->ir->name, queue);
    diagnostic_note(&error, holder->ir->at, "'%s' holds queue %d", holder->ir->name, queue);
    unit_say(lower->unit, &error);
    return false;
  }
  if (!holder) queues->holders[queue] = socket;
  if (needs_queue(queues, socket)) *queue_of(queues, socket) = queue;
  return true;
}

static bool give_queue(Lower *lower, Queues *queues, Channel *socket) {
  int queue = NO_INDEX;
  for (int k = QUEUE_COUNT; k-- > 0;)
    if (!queues->holders[k]) queue = k;
  for (int k = QUEUE_COUNT; k-- > 0;)
    if (queues->holders[k] && share_color(queues->holders[k]->ir, socket->ir)) queue = k;
  if (queue != NO_INDEX) {
    if (!queues->holders[queue]) queues->holders[queue] = socket;
    *queue_of(queues, socket) = queue;
    return true;
  }
  const char *side = queues->is_output ? "output" : "input";
  Diagnostic error = diagnostic_error(
      queues->is_output ? CODE_OUT_OF_OUTPUT_QUEUES : CODE_OUT_OF_INPUT_QUEUES, socket->ir->at,
      "out of %s queues: none of the %d is left for '%s'; let sockets share a color", side, QUEUE_COUNT,
      socket->ir->name);
  for (int k = 0; k < QUEUE_COUNT; k++)
    diagnostic_note(&error, queues->holders[k]->ir->at, "'%s' holds %s queue %d",
                    queues->holders[k]->ir->name, side, k);
  unit_say(lower->unit, &error);
  return false;
}

static bool give_queues(Lower *lower, bool is_output) {
  Queues queues = {.is_output = is_output};
  VEC_EACH (socket, lower->sockets) {
    if (!pin_queue(lower, &queues, *socket)) return false;
  }
  // A pin holds a queue only for a color that is used in that direction.
  for (int k = 0; k < QUEUE_COUNT; k++) {
    bool used = false;
    VEC_EACH (socket, lower->sockets) {
      used |= queues.holders[k] && share_color(queues.holders[k]->ir, (*socket)->ir) &&
              (*queue_of(&queues, *socket) == k || needs_queue(&queues, *socket));
    }
    if (!used) queues.holders[k] = NULL;
  }
  VEC_EACH (socket, lower->sockets) {
    if (needs_queue(&queues, *socket) && !give_queue(lower, &queues, *socket)) return false;
  }
  return true;
}

// On its own, a kernel's sockets get colors as Paint would give them. Few enough have a queue.
static void color_unbound(Lower *lower) {
  uint32_t taken = 0;
  VEC_EACH (socket, lower->sockets) {
    const IrChannel *ir = (*socket)->ir;
    if (ir->color != NO_INDEX && (ir->input_queue != NO_INDEX || ir->output_queue != NO_INDEX))
      taken |= 1U << ir->color;
  }
  int next = COLOR_COUNT;
  VEC_EACH (socket, lower->sockets) {
    IrChannel *ir = (*socket)->ir;
    if (ir->color != NO_INDEX || (ir->input_queue == NO_INDEX && ir->output_queue == NO_INDEX)) continue;
    do next--;
    while (taken >> next & 1);
    ir->color = next;
  }
}

// A filter belongs to the queue, so to each socket that shares it.
static void share_filters(Lower *lower) {
  VEC_EACH (owner, lower->sockets) {
    const IrChannel *filtered = (*owner)->ir;
    for (size_t i = 0; filtered->filtered && i < lower->sockets.count; i++) {
      IrChannel *other = lower->sockets.items[i]->ir;
      if (other->filtered || !share_color(filtered, other)) continue;
      other->filtered = true;
      other->filter_limit = filtered->filter_limit;
      other->filter_maxpass = filtered->filter_maxpass;
      other->filter_start = filtered->filter_start;
    }
  }
}

void assign_queues(Lower *lower) {
  if (!give_queues(lower, false) || !give_queues(lower, true)) return;
  share_filters(lower);
  color_unbound(lower);
}
