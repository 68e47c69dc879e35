// The key `outcome`: a core file's account of its run, checked and handed on as it is.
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
  if (json_object_get(message, "tiles")) input_tiles(input, message, "tiles", NULL);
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
  input_tiles(input, route, "tiles", NULL);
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

  const json_t *routes = json_object_get(outcome, "routes") ? input_list(&input, outcome, "routes") : NULL;
  for (size_t i = 0; i < json_array_size(routes); i++) check_route(&input, json_array_get(routes, i));
  return !input.failed;
}
