// Says why a transfer or a wavelet cannot go on, and what would usually fix it.
//
// It puts a way (see waits.h) into words. A way has up to three things to tell: its first obstacle, its last,
// and its *peer*, the PE at its far end. For a send into the full queue of a PE that has ended, they give:
//
//   receiver is idle: (1, 0), kernel dst, has ended
//   queue full at (1, 0), socket rx
//
// A way that leaves the fabric and comes back also names its wire, before those.
//
// Each line is a remark. The first of them that suggests a remedy gives the message its hint. A peer that is
// stuck itself suggests none, because its own message is nearer to the cause.
#include "report/headers.h"
#include "report/queue_uses.h"

// What would get round an obstacle, as in Message.
typedef struct Remedy {
  const char *hint, *missing_port;
} Remedy;

static Obstacle obstacle_at(const Waits *waits, uint32_t node) {
  return node == NOWHERE ? OBSTACLE_NONE : (Obstacle)waits->nodes.items[node].obstacle;
}

uint64_t plot_way(uint64_t plot, const Waits *waits, Way way) {
  plot = plot_number(plot, obstacle_at(waits, way.first_obstacle));
  plot = plot_number(plot, obstacle_at(waits, way.last_obstacle));
  plot = plot_number(plot, way.wire_count > 0);
  if (way.peer == NOWHERE) return plot;
  const ThreadEnd *thread = ending_stuck_thread(waits->ending, waits->nodes.items[way.peer].tile);
  return plot_place(plot, thread ? thread_place(waits->ending, thread) : NO_PLACE);
}

const char *given_text(Arena *arena, const PortEnd *feed) {
  return arena_printf(arena, "%s in %s", counted(arena, feed->words, "word"),
                      counted(arena, feed->wavelets, "wavelet"));
}

const char *wires_text(const Waits *waits, uint32_t first, uint32_t count) {
  const char *wire = port_text(waits->ending, waits_port(waits, first));
  return count > 1 ? arena_printf(waits->ending->arena, "%s and %u more", wire, count - 1) : wire;
}

static const char *used_up_text(const Ending *ending, const Node *node) {
  const PortEnd *feed = ending_entry(ending, node->tile, node->port, node->color);
  return arena_printf(ending->arena, "%s is used up: it gave %s", port_text(ending, feed),
                      given_text(ending->arena, feed));
}

static const char *no_sender_cause(const Ending *ending, const Node *node, Remedy *remedy) {
  remedy->hint = "paint the color on every tile from a sender to here, or leave out the receive on this tile";
  const Route *route = ending_route(ending, node->tile, node->color);
  if (!route) return arena_printf(ending->arena, "which has no route for color %u", node->color);
  for (int i = 0; i < route->position_count; i++) {
    if (!(position_outputs(route->positions[i]) >> node->port & 1)) continue;
    Port input = position_input(route->positions[i]);
    if (input == PORT_C) {
      remedy->hint =
          "send on that tile through a socket bound to the color, or leave out the receive on this tile";
      return arena_printf(ending->arena, "where no socket sends on color %u", route->from_color);
    }
    if (input > PORT_C) return "whose route has no input";
    const char *port =
        edge_port_text(ending->arena, ending->image, (EdgePort){node->tile, input, route->from_color});
    remedy->missing_port = arena_printf(ending->arena,
                                        "nothing enters at port %s: feed=%s:FILE would send a file in, and "
                                        "wire=PORT:%s what leaves elsewhere",
                                        port, port, port);
    return "whose route takes from beyond the fabric's edge";
  }
  return arena_printf(ending->arena, "whose route for color %u does not lead to %c", node->color,
                      port_letter(node->port));
}

static const char *bank_obstacle_text(const Ending *ending, const Node *node, Remedy *remedy) {
  Arena *arena = ending->arena;
  const char *tile = tile_text(arena, ending->image, node->tile);
  if (node->obstacle == OBSTACLE_NO_MESSAGE) {
    remedy->hint = "less is sent to this tile than it receives: check the senders' headers, and that this "
                   "tile reads each header as one wavelet";
    return arena_printf(arena, "no message for %s is on its way", tile);
  }
  if (node->obstacle == OBSTACLE_MESSAGE_LATE) {
    const Transit *awaited = ending_transit_for(ending, node->tile, node->color);
    return arena_printf(arena, "%s is held up at %s", transit_text(arena, awaited),
                        tile_text(arena, ending->image, awaited->tile));
  }
  const Transit *own = ending_transit_from(ending, node->tile, node->port, node->color);
  if (node->obstacle == OBSTACLE_NO_WAY) {
    remedy->hint =
        "what a painted route brings into a bank must be whole messages, each for one of its tiles";
    return arena_printf(arena, "no way on at %s for the header 0x%08x, which came in by port %c", tile,
                        own->header, port_letter(node->port));
  }
  remedy->hint = "a message blocks its whole path until it ends: send all of it before waiting for anything";
  return arena_printf(
      arena, "port %c of %s is held by %s, whose rest has not come", port_letter(own->output), tile,
      transit_text(arena, ending_transit_holding(ending, node->tile, own->output, node->color)));
}

static const char *held_back_text(const Ending *ending, const Node *node, Remedy *remedy) {
  Arena *arena = ending->arena;
  uint8_t queue = ending_backlog(ending, node->tile, PORT_C, node->color)->queue;
  Place at = holding_send(ending_kernel(ending, node->tile), queue);
  if (at.line)
    remedy->hint =
        "16-bit values travel in pairs, and an endless loop has no last one to send alone: give the loop its "
        "count, or write `forever tx[] <- ...;`, which sends each value at once";
  return arena_printf(arena, "%s holds back a 16-bit value%s, until another can share its wavelet",
                      tile_text(arena, ending->image, node->tile),
                      at.line ? arena_printf(arena, " at %s", place_text(arena, at)) : "");
}

// Words an obstacle, and gives the remedy for it.
static const char *obstacle_text(const Ending *ending, const Node *node, Remedy *remedy) {
  Arena *arena = ending->arena;
  const char *tile = tile_text(arena, ending->image, node->tile);
  switch ((Obstacle)node->obstacle) {
  case OBSTACLE_QUEUE:
    return arena_printf(arena, "queue full at %s, %s", tile,
                        socket_text(arena, ending_kernel(ending, node->tile), false, node->color));
  case OBSTACLE_NO_ROUTE:
    remedy->hint = "paint a route on that tile that takes the color from that port";
    return arena_printf(arena, "no route at %s takes color %u from %c", tile, node->color,
                        port_letter(node->port));
  case OBSTACLE_NO_QUEUE:
    remedy->hint = "bind a receiving socket to the color on that tile, or take C out of its route";
    return arena_printf(arena, "no route past %s: it leads to the core, where no socket receives color %u",
                        tile, ending_taker(ending, node->tile, node->port, node->color)->color);
  case OBSTACLE_NO_SENDER:
    return arena_printf(arena, "no sender: the path back ends at %s, %s", tile,
                        no_sender_cause(ending, node, remedy));
  case OBSTACLE_LOOP:
    remedy->hint = "break the loop in the routes";
    return arena_printf(
        arena, "%s: the path goes round in a loop through %s",
        node->kind == NODE_SUPPLY || node->kind == NODE_HOST_SUPPLY ? "no sender" : "no route", tile);
  case OBSTACLE_SWITCH:
    remedy->hint =
        "count the advances, resets and flips that reach that switch: there is one too many or too few";
    return arena_printf(arena, "held at a switch at %s", tile);
  case OBSTACLE_USED_UP:
    remedy->hint = "less is fed than this tile receives: compare the two counts, and the types";
    return used_up_text(ending, node);
  case OBSTACLE_HELD_BACK: return held_back_text(ending, node, remedy);
  case OBSTACLE_TEARDOWN:
    remedy->hint = "write the color's route register on that tile to start it again";
    return arena_printf(arena, "color %u is in teardown at %s", node->color, tile);
  default: return bank_obstacle_text(ending, node, remedy);
  }
}

static void explain_obstacle(const Report *report, Message *message, const Node *node) {
  Remedy remedy = {0};
  message_remark(report, message, node->tile, NO_PLACE, "%s", obstacle_text(&report->ending, node, &remedy));
  if (!message->hint) message->hint = remedy.hint;
  if (!message->missing_port) message->missing_port = remedy.missing_port;
}

static const char *idle_text(const Ending *ending, uint32_t tile) {
  size_t count = 0;
  const ThreadEnd *threads = ending_threads(ending, tile, &count);
  if (!count) return "has ended";
  const ThreadEnd *resting = &threads[count - 1];
  return arena_printf(ending->arena, "is at rest at %s%s",
                      place_text(ending->arena, thread_place(ending, resting)),
                      resting->state == THREAD_FIFO_FULL ? ", where its fifo is full" : "");
}

// NULL unless a message could start a handler on that tile.
static const Queue *open_dispatch(const Ending *ending, uint32_t tile) {
  size_t count = 0;
  const ThreadEnd *threads = ending_threads(ending, tile, &count);
  return count && threads->microthread == MAIN_THREAD ? NULL : ending_armed_queue(ending, tile);
}

static bool has_full_fifo(const Ending *ending, uint32_t tile) {
  size_t count = 0;
  const ThreadEnd *threads = ending_threads(ending, tile, &count);
  for (size_t i = 0; i < count; i++)
    if (threads[i].state == THREAD_FIFO_FULL) return true;
  return false;
}

// `receiver` and `color` are the end of the way at which the wavelets are taken; the first may be NOWHERE.
static void explain_peer(const Report *report, Message *message, uint32_t tile, bool receives,
                         uint32_t receiver, uint8_t color) {
  const Ending *ending = &report->ending;
  const char *name = tile_text(ending->arena, ending->image, tile);
  const ThreadEnd *stuck = ending_stuck_thread(ending, tile);
  if (stuck) {
    Place at = thread_place(ending, stuck);
    message_remark(report, message, tile, at, "waits for %s, which is stuck at %s%s", name,
                   place_text(ending->arena, at),
                   receives && has_full_fifo(ending, tile) ? ", and whose fifo is full" : "");
    return;
  }
  const char *role = receives ? "receiver" : "sender";
  const Kernel *kernel = ending_kernel(ending, tile);
  const Queue *dispatched = open_dispatch(ending, tile);
  const char *hint = receives ? "more is sent than that tile receives: compare the two counts"
                              : "less is sent than this tile receives: compare the two counts";
  if (dispatched) {
    Place at = dispatch_place(kernel, dispatched);
    message_remark(report, message, tile, at, "%s waits in a dispatch: %s, kernel %s, at %s", role, name,
                   kernel->name, place_text(ending->arena, at));
    hint = receives ? "that tile does not take what is first in its queue: see the orphan there"
                    : "less is sent than this tile receives: check what its handlers send, and which "
                      "messages reach them";
  } else {
    message_remark(report, message, tile, NO_PLACE, "%s is idle: %s, kernel %s, %s", role, name, kernel->name,
                   idle_text(ending, tile));
  }
  if (!message->hint) message->hint = receiver == NOWHERE ? hint : widths_hint(ending, receiver, color, hint);
}

const char *full_queue_text(const Waits *waits, Way way) {
  if (obstacle_at(waits, way.last_obstacle) != OBSTACLE_QUEUE) return NULL;
  return obstacle_text(waits->ending, &waits->nodes.items[way.last_obstacle], &(Remedy){0});
}

void explain_rest(const Report *report, Message *message, Waits *waits, const ThreadEnd *thread) {
  // The first walk into a loop settles which of its tiles the log names, so none is made in vain.
  if (!report->ending.ports.count) return;
  Way way = waits_way(waits, waits_of_thread(waits, thread));
  if (obstacle_at(waits, way.last_obstacle) == OBSTACLE_USED_UP)
    explain_obstacle(report, message, &waits->nodes.items[way.last_obstacle]);
}

void explain_way(const Report *report, Message *message, const Waits *waits, Way way,
                 const ThreadEnd *receiver) {
  const Node *nodes = waits->nodes.items;
  Obstacle first = obstacle_at(waits, way.first_obstacle), last = obstacle_at(waits, way.last_obstacle);
  if (way.wire_count)
    message_remark(report, message, nodes[way.first_wire].tile, NO_PLACE, "the path goes through %s",
                   wires_text(waits, way.first_wire, way.wire_count));
  if (first != last) explain_obstacle(report, message, &nodes[way.first_obstacle]);
  if (way.peer != NOWHERE && last == OBSTACLE_QUEUE) {
    const Node *queue = &nodes[way.last_obstacle];
    explain_peer(report, message, queue->tile, true, queue->tile,
                 ending_backlog(&report->ending, queue->tile, PORT_NONE, queue->color)->color);
  }
  if (last != OBSTACLE_NONE)
    explain_obstacle(report, message, &nodes[first == last ? way.first_obstacle : way.last_obstacle]);
  if (way.peer != NOWHERE && last != OBSTACLE_QUEUE)
    explain_peer(report, message, nodes[way.peer].tile, false, receiver ? receiver->tile : NOWHERE,
                 receiver ? receiver->color : 0);
}

// Wavelets that queue up behind a full input queue say nothing that its own entry does not.
void explain_hold_up(const Report *report, const Waits *waits, Message *message, Way way) {
  const Ending *ending = &report->ending;
  message->rank = obstacle_at(waits, way.first_obstacle) == OBSTACLE_QUEUE;
  if (message->rank)
    message->text =
        arena_printf(ending->arena, "%s, behind the full queue at %s", message->text,
                     tile_text(ending->arena, ending->image, waits->nodes.items[way.first_obstacle].tile));
  else
    explain_way(report, message, waits, way, NULL);
}

uint64_t plot_origin(uint64_t plot, Origin origin) {
  if (!origin.feed) return plot;
  EdgePort entry = origin.feed->port.entry;
  return plot_number(plot_number(plot_number(plot, entry.side), entry.color), origin.is_doubtful);
}

void explain_origin(const Report *report, Message *message, const char *subject, Origin origin) {
  const Ending *ending = &report->ending;
  if (!origin.feed) return;
  message_remark(report, message, origin.feed->port.entry.tile, NO_PLACE, "%s %s from %s, which gave %s",
                 subject, origin.is_doubtful ? "may have come" : "came", port_text(ending, origin.feed),
                 given_text(ending->arena, origin.feed));
}
