// Reads the terms for ports, and refuses a port that is named twice.
#include "host/port_terms.h"

#include <string.h>

typedef struct TermReader {
  Arena *arena;
  Diagnostics *diagnostics;
  FabricEdge edge;
  PortTerms *ports;
  Table takers[WAY_COUNT]; // the term that has each port, by the port's name
} TermReader;

static bool take_end(TermReader *reader, const Term *term, EdgePort end, PortWay way) {
  const char *name = edge_port_text(reader->arena, reader->edge.image, end);
  const Term *other = table_find(&reader->takers[way], name);
  if (other)
    say_error(reader->diagnostics, CODE_GIVEN_TWICE, (Location){0},
              "port %s is given twice: by `%s=%s` and by `%s=%s`", name, other->key, other->value, term->key,
              term->value);
  table_set(reader->arena, &reader->takers[way], name, (void *)term);
  return !other;
}

static int add_port(TermReader *reader, PortTerm given) {
  if (port_has_exit(&given.port) && !take_end(reader, given.term, given.port.exit, WAY_OUT))
    return EXIT_FAILED;
  if (port_has_entry(&given.port) && !take_end(reader, given.term, given.port.entry, WAY_IN))
    return EXIT_FAILED;
  VEC_PUSH(reader->arena, *reader->ports, given);
  return EXIT_OK;
}

static int read_wires(TermReader *reader, const Term *term) {
  HostPorts wires = {0};
  int status = wires_read(&reader->edge, reader->arena, reader->diagnostics, term->value, &wires);
  for (size_t i = 0; i < wires.count && status == EXIT_OK; i++)
    status = add_port(reader, (PortTerm){term, .port = wires.items[i]});
  return status;
}

static int read_stream(TermReader *reader, const Term *term, PortKind kind) {
  PortTerm given = {term, .port = {kind, .is_streamed = true}};
  const char *colon = strchr(term->value, ':');
  const char *problem =
      colon ? data_file_parse(&given.file, reader->arena, colon + 1)
            : arena_printf(reader->arena, "write a port and a file, as in `%s=L0/2:x.bin`", term->key);
  if (problem) {
    say_error(reader->diagnostics, CODE_BAD_TERM, (Location){0}, "`%s=%s`: %s", term->key, term->value,
              problem);
    return EXIT_USAGE;
  }
  const char *name = arena_strndup(reader->arena, term->value, (size_t)(colon - term->value));
  int status = kind == PORT_FEED
                   ? port_read(&reader->edge, reader->diagnostics, name, WAY_IN, &given.port.entry)
                   : port_read(&reader->edge, reader->diagnostics, name, WAY_OUT, &given.port.exit);
  return status == EXIT_OK ? add_port(reader, given) : status;
}

int port_terms_read(PortTerms *ports, Arena *arena, Diagnostics *diagnostics, const Terms *terms,
                    const Image *image) {
  // Finding a wafer's ports takes some milliseconds.
  if (!terms_get(terms, "feed") && !terms_get(terms, "drain") && !terms_get(terms, "wire")) return EXIT_OK;
  TermReader reader = {arena, diagnostics, fabric_edge(image, arena), .ports = ports};
  int status = EXIT_OK;
  VEC_EACH (term, terms->given) {
    if (string_equal(term->key, "feed")) status = read_stream(&reader, term, PORT_FEED);
    if (string_equal(term->key, "drain")) status = read_stream(&reader, term, PORT_DRAIN);
    if (string_equal(term->key, "wire")) status = read_wires(&reader, term);
    if (status != EXIT_OK) break;
  }
  return status;
}
