// What the host does in a run that is cut in pieces.
#include "cut_host.h"

#include "base/file.h"
#include "base/text.h"
#include "image/region.h"

#include <string.h>

static bool read_file_port(CutHost *host, const FabricEdge *edge, const Term *term) {
  bool feeds = string_equal(term->key, "feed");
  CutPort port = {.port = {.kind = feeds ? PORT_FEED : PORT_DRAIN}, .path = strchr(term->value, ':') + 1};
  const char *name = arena_strndup(host->arena, term->value, strcspn(term->value, ":"));
  if (port_read(edge, host->diagnostics, name, feeds ? WAY_IN : WAY_OUT,
                feeds ? &port.port.entry : &port.port.exit) != EXIT_OK)
    return false;
  if (feeds) port.words = file_read(host->arena, host->diagnostics, port.path, &port.count);
  port.count /= sizeof *port.words;
  VEC_PUSH(host->arena, host->ports, port);
  return !feeds || port.words;
}

bool cut_host_read(CutHost *host, const Terms *terms) {
  FabricEdge edge = fabric_edge(host->image, host->arena);
  HostPorts wires = {0};
  VEC_EACH (term, terms->given) {
    if (string_equal(term->key, "wire") &&
        wires_read(&edge, host->arena, host->diagnostics, term->value, &wires) != EXIT_OK)
      return false;
    if ((string_equal(term->key, "feed") || string_equal(term->key, "drain")) &&
        !read_file_port(host, &edge, term))
      return false;
  }
  VEC_EACH (wire, wires) VEC_PUSH(host->arena, host->ports, (CutPort){.port = *wire});
  return true;
}

// Step 0 is power-on, and the others are the pauses.
static void serve_ports(const CutHost *host, Simulation *simulation, size_t step) {
  size_t steps = host->pauses + 1;
  VEC_EACH (port, host->ports) {
    size_t index = (size_t)(port - host->ports.items);
    if (port->port.kind == PORT_WIRE ? step > 0
                                     : port->port.kind == PORT_DRAIN && index % 3 == 0 && step < steps / 2)
      continue;
    int number = simulation_open_port(simulation, port->port);
    size_t first = port->count * step / steps, end = port->count * (step + 1) / steps;
    if (port->words) simulation_feed(simulation, number, port->words + first, end - first);
  }
}

void cut_host_start(const CutHost *host, Simulation *simulation) {
  serve_ports(host, simulation, 0);
}

static void wait_for_words(const CutHost *host, Simulation *simulation, uint64_t limit) {
  PortEnds ports = simulation_ports(simulation, host->arena);
  for (int number = (int)ports.count; number-- > 0;) {
    if (ports.items[number].port.kind != PORT_DRAIN) continue;
    simulation_run_for_words(simulation, limit, number, simulation_drain_waiting(simulation, number) + 5);
    return;
  }
}

// Every kernel of the generated fabrics has it.
static void change_hash(const CutHost *host, Simulation *simulation) {
  uint64_t count = 2 * image_regions(host->image, host->arena)->tile_count;
  uint16_t *words = ARENA_ARRAY(host->arena, uint16_t, count);
  simulation_get_variable(simulation, 0, "hash", words);
  for (uint64_t i = 0; i < count; i++) words[i] += (uint16_t)i;
  simulation_set_variable(simulation, 0, "hash", words);
}

void cut_host_pause(const CutHost *host, Simulation *simulation, size_t pause, uint64_t limit) {
  if (pause >= host->pauses) return;
  if (pause % 2) simulation_idle_until(simulation, limit);
  if (pause % 3 == 1) change_hash(host, simulation);
  serve_ports(host, simulation, pause + 1);
  if (pause % 2 == 0) wait_for_words(host, simulation, limit);
}

bool cut_host_finish(const CutHost *host, Simulation *simulation) {
  bool ok = true;
  VEC_EACH (port, host->ports) {
    if (port->port.kind != PORT_DRAIN) continue;
    Drained drained = simulation_drain(simulation, simulation_open_port(simulation, port->port), SIZE_MAX);
    ok &= file_write(host->diagnostics, port->path, drained.words, drained.count * sizeof *drained.words);
  }
  return ok;
}
