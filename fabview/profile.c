// The key `profile`: the cycles of each kernel's instructions, and planes of each tile's cycles and traffic.
#include "input.h"
#include "pack.h"

#include <string.h>

static const char *const ACTIVITIES[] = {"issuing", "receiving", "sending"};
static const char *const STALLS[] = {"bank_clash", "store_delay", "result_delay"};

static json_t *series_plane(Input *input, const json_t *object, const char *key, uint64_t *values) {
  size_t count = view_tile_count(input->view);
  memset(values, 0, count * sizeof *values);
  input_series(input, object, key, values);
  return pack_plane(values, count, input->view->image->width);
}

// Each instruction is its address, its cycles in each activity, and its stalls. An older file has none of
// those.
static json_t *kernel_cycles(Input *input, const json_t *kernel) {
  Text code = {.arena = input->view->arena};
  const json_t *instructions = input_list(input, kernel, "instructions");
  for (size_t i = 0; i < json_array_size(instructions); i++) {
    const json_t *instruction = json_array_get(instructions, i);
    pack_number(&code, (uint64_t)input_number(input, instruction, "address", MEMORY_WORDS));
    for (size_t a = 0; a < COUNT_OF(ACTIVITIES); a++)
      pack_number(&code, (uint64_t)input_number(input, instruction, ACTIVITIES[a], INT64_MAX));
    json_int_t left = json_integer_value(json_object_get(instruction, "issuing"));
    for (size_t s = 0; s < COUNT_OF(STALLS); s++) {
      json_int_t stalled =
          json_object_get(instruction, STALLS[s]) ? input_number(input, instruction, STALLS[s], left) : 0;
      pack_number(&code, (uint64_t)stalled);
      left -= stalled;
    }
  }
  return json_string(text_string(&code));
}

static json_t *profile_of(Input *input, const json_t *file) {
  View *view = input->view;
  json_t *kernels = json_array(), *tiles = json_array(), *links = json_array();
  const json_t *list = input_list(input, file, "kernels");
  if (json_array_size(list) != view->image->kernels.count)
    input_fail(input, "it has %zu kernels, and the image %zu", json_array_size(list),
               view->image->kernels.count);
  for (size_t i = 0; i < json_array_size(list) && !input->failed; i++)
    json_array_append_new(kernels, kernel_cycles(input, json_array_get(list, i)));

  uint64_t *values = ARENA_ARRAY(view->arena, uint64_t, view_tile_count(view));
  for (size_t a = 0; a < COUNT_OF(ACTIVITIES); a++)
    json_array_append_new(tiles, series_plane(input, json_object_get(file, "tiles"), ACTIVITIES[a], values));

  list = input_list(input, file, "links");
  if (json_array_size(list) > (size_t)COLOR_COUNT * PORT_NONE) input_fail(input, "it has a link twice");
  for (size_t i = 0; i < json_array_size(list) && !input->failed; i++) {
    const json_t *link = json_array_get(list, i);
    json_int_t color = input_number(input, link, "color", COLOR_COUNT - 1);
    Port port = input_port(input, link, "port");
    json_array_append_new(links, json_pack("{sI si so}", "color", color, "port", (int)port, "wavelets",
                                           series_plane(input, link, "wavelets", values)));
  }
  return json_pack("{so so so}", "kernels", kernels, "tiles", tiles, "links", links);
}

bool add_profile(View *view, const char *path, const char *bytes, size_t length) {
  Input input = {view, path, "profile", false};
  json_t *file = input_parse(&input, bytes, length);
  if (file && input_check_heading(&input, file))
    json_object_set_new(view->data, "profile", profile_of(&input, file));
  json_decref(file);
  return !input.failed;
}
