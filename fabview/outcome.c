// The key `outcome`: a core file's account of its run, checked and handed on as it is.
#include "base/text.h"
#include "input.h"

#include <string.h>

enum { MAX_MESSAGES = 2000 };

// A message, a note or a member of a ring.
static void check_place(Input *input, const json_t *place, bool needs_tile) {
  if (needs_tile || json_object_get(place, "tile"))
    input_number(input, place, "tile", (json_int_t)view_tile_count(input->view) - 1);
  if (!json_object_get(place, "line")) return;
  input_number(input, place, "line", UINT32_MAX);
  input_string(input, place, "file");
}

static void check_message(Input *input, const json_t *message) {
  input_string(input, message, "kind");
  input_string(input, message, "message");
  check_place(input, message, false);
  if (json_object_get(message, "tiles")) input_tiles(input, message, "tiles");
  const json_t *notes = input_list(input, message, "notes");
  for (size_t i = 0; i < json_array_size(notes); i++) {
    input_string(input, json_array_get(notes, i), "message");
    check_place(input, json_array_get(notes, i), false);
  }
  const json_t *ring = json_object_get(message, "ring") ? input_list(input, message, "ring") : NULL;
  for (size_t i = 0; i < json_array_size(ring); i++) check_place(input, json_array_get(ring, i), true);
}

static void check_route(Input *input, const json_t *route) {
  input_number(input, route, "color", COLOR_COUNT - 1);
  input_number(input, route, "from", COLOR_COUNT - 1);
  input_number(input, route, "start", SWITCH_POSITIONS - 1);
  input_list(input, route, "positions");
  input_tiles(input, route, "tiles");
}

static bool lies_on_side(const Image *image, json_int_t tile, Port side) {
  if (tile < 0 || tile >= (json_int_t)image->width * image->height) return false;
  json_int_t x = tile % image->width, y = tile / image->width;
  return (side == PORT_L && x == 0) || (side == PORT_R && x == image->width - 1) ||
         (side == PORT_D && y == 0) || (side == PORT_U && y == image->height - 1);
}

// `end` is a group of ports or its `from`, and lies `offset` from each of `tiles`, a set that is checked.
static void check_port_end(Input *input, const json_t *end, const json_t *tiles, json_int_t offset) {
  input_number(input, end, "color", COLOR_COUNT - 1);
  Port side = input_port(input, end, "side");
  for (size_t at = 0; at < json_array_size(tiles) && !input->failed; at += 3) {
    json_int_t first = json_integer_value(json_array_get(tiles, at)),
               count = json_integer_value(json_array_get(tiles, at + 1)),
               step = json_integer_value(json_array_get(tiles, at + 2));
    for (json_int_t i = 0; i < count; i++)
      if (!lies_on_side(input->view->image, first + i * step + offset, side))
        input_fail(input, "a port is not at the fabric's edge");
  }
}

static void check_ports(Input *input, const json_t *group) {
  const char *kind = input_string(input, group, "kind");
  bool is_wire = string_equal(kind, "wire");
  if (!is_wire && !string_equal(kind, "feed") && !string_equal(kind, "drain"))
    input_fail(input, "a port's \"kind\" must be feed, drain or wire");
  input_tiles(input, group, "tiles");
  input_series(input, group, "wavelets", NULL);
  if (json_object_get(group, "words")) input_series(input, group, "words", NULL);
  if (json_object_get(group, "held")) input_series(input, group, "held", NULL);
  if (json_object_get(group, "more")) input_tiles(input, group, "more");
  const json_t *tiles = json_object_get(group, "tiles"), *from = json_object_get(group, "from");
  check_port_end(input, group, tiles, 0);
  if (!is_wire) return;
  input_number(input, group, "cycles", MAX_COUNT);
  const json_t *offset = json_object_get(from, "offset");
  if (!json_is_integer(offset) || json_integer_value(offset) > INT32_MAX)
    input_fail(input, "\"offset\" must be the difference of two tiles");
  check_port_end(input, from, tiles, json_integer_value(offset));
}

// For a key that an outcome may lack.
static void check_each(Input *input, const json_t *outcome, const char *key,
                       void (*check)(Input *, const json_t *)) {
  const json_t *list = json_object_get(outcome, key) ? input_list(input, outcome, key) : NULL;
  for (size_t i = 0; i < json_array_size(list); i++) check(input, json_array_get(list, i));
}

bool add_outcome(View *view) {
  const char *text = image_attachment(view->image, "outcome");
  if (!text) return true;
  Input input = {view, view->image_path, "outcome", false};
  json_t *outcome = input_parse(&input, text, strlen(text));
  if (!outcome) return false;
  json_object_set_new(view->data, "outcome", outcome);
  if (!input_check_heading(&input, outcome)) return false;
  input_string(&input, outcome, "stop");

  json_t *messages = input_list(&input, outcome, "messages");
  json_object_set_new(outcome, "messageCount", json_integer((json_int_t)json_array_size(messages)));
  while (json_array_size(messages) > MAX_MESSAGES) json_array_remove(messages, json_array_size(messages) - 1);
  for (size_t i = 0; i < json_array_size(messages); i++) check_message(&input, json_array_get(messages, i));

  check_each(&input, outcome, "routes", check_route);
  check_each(&input, outcome, "ports", check_ports);
  return !input.failed;
}
