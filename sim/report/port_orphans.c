// What a run left in the host's feeds and wires.
#include "report/stories.h"

static uint32_t port_node(const Waits *waits, const PortEnd *end) {
  return waits->of_ports[end - waits->ending->outcome->ports.items];
}

static uint64_t plot_port(const HostPort *port) {
  uint64_t plot = plot_number(plot_number(plot_number(0, port->kind), port->entry.side), port->entry.color);
  return port_has_exit(port) ? plot_number(plot_number(plot, port->exit.side), port->exit.color) : plot;
}

// A feed may be a pipe, so nobody knows how many words it has left.
static void word_port(const Report *report, Waits *waits, Message *message, const PortEnd *end) {
  const Ending *ending = &report->ending;
  Arena *arena = ending->arena;
  const char *tiles = message_tiles(report, message), *name = port_text(ending, end);
  EdgePort entry = end->port.entry;
  message->details =
      (Details){.color = detail_of(entry.color), .entry = edge_port_text(arena, ending->image, entry)};
  if (end->port.kind == PORT_FEED) {
    message->text =
        arena_printf(arena, "%s: words are left in %s, which gave %s", tiles, name, given_text(arena, end));
  } else {
    message->text = arena_printf(arena, "%s: %s in %s", tiles, counted(arena, end->held, "wavelet"), name);
    message->details.wavelets = detail_of(end->held);
  }
  const Node *node = &waits->nodes.items[port_node(waits, end)];
  if (node->alive) {
    message->text = arena_printf(arena, "%s, under way when the run stopped", message->text);
    message->rank = RANK_UNDER_WAY;
    return;
  }
  Way way = waits_way(waits, node->next);
  explain_hold_up(report, waits, message, way);
  show_switches(report, message, waits, way, entry.side, entry.color);
}

void report_port_orphans(Report *report, Waits *waits, const Origins *origins) {
  Stories stories = {.report = report, .kind = MESSAGE_ORPHAN, .code = CODE_ORPHAN};
  VEC_EACH (item, report->ending.ports) {
    const PortEnd *end = *item;
    if (!port_has_backlog(end)) continue;
    const Node *node = &waits->nodes.items[port_node(waits, end)];
    uint64_t plot = plot_origin(plot_port(&end->port), wire_origin(origins, end));
    if (!node->alive) plot = plot_way(plot, waits, waits_way(waits, node->next));
    stories_add(&stories, (Story){plot, end->port.kind == PORT_FEED ? end->words : end->held}, node->tile,
                end);
  }
  VEC_EACH (draft, stories.drafts) {
    explain_origin(report, draft->message, "they", wire_origin(origins, draft->subject));
    word_port(report, waits, draft->message, draft->subject);
  }
}

void report_moving_ports(Report *report, const Waits *waits) {
  const Ending *ending = &report->ending;
  Stories stories = {.report = report, .kind = MESSAGE_RUNNING, .code = CODE_CYCLE_LIMIT};
  VEC_EACH (end, ending->ports)
    if (port_has_backlog(*end) && waits->nodes.items[port_node(waits, *end)].alive)
      stories_add(&stories, (Story){plot_port(&(*end)->port), 0}, (*end)->port.entry.tile, *end);
  VEC_EACH (draft, stories.drafts) {
    draft->message->rank = RANK_UNDER_WAY;
    draft->message->text =
        arena_printf(ending->arena, "%s still moves, on %s", port_text(ending, draft->subject),
                     message_tiles(report, draft->message));
  }
}
