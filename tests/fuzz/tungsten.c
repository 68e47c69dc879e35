// Tungsten, through the whole compiler. As Paint would, it first asks what a kernel needs, and gives it that.
// A listing that comes out must assemble.
#include "../asm/round_trip.h"
#include "fuzz.h"
#include "pipeline.h"

#include <jansson.h>

static const char *name_in(const json_t *object) {
  return json_string_value(json_object_get(object, "name"));
}

// NULL after an error.
static json_t *collect(Arena *arena, Diagnostics *diagnostics, CompileOptions options, const Source *source) {
  options.collect = true;
  Outputs outputs;
  if (!compile(arena, diagnostics, &options, source, &outputs)) return NULL;
  json_t *needs = json_loads(text_string(&outputs.handlers), 0, NULL);
  fuzz_require(needs != NULL, "a handler file is JSON");
  return needs;
}

static void bind_all(Arena *arena, const json_t *needs, CompileOptions *options) {
  size_t i;
  const json_t *item;
  options->settings.count = 0;
  json_array_foreach(json_object_get(needs, "params"), i, item) {
    if (!json_is_true(json_object_get(item, "default")))
      VEC_PUSH(arena, options->settings, arena_printf(arena, "%s=4", name_in(item)));
  }
  json_array_foreach(json_object_get(needs, "sockets"), i, item) {
    VEC_PUSH(arena, options->settings,
             arena_printf(arena, "%s={.color=%zu}", name_in(item), i % COLOR_COUNT));
  }
}

// Lets each call reach a handler that takes it.
static void answer_calls(json_t *socket) {
  json_t *reaches = json_array();
  size_t i;
  const json_t *call;
  json_array_foreach(json_object_get(socket, "calls"), i, call) {
    json_t *types = json_array();
    for (json_int_t k = 0; k < json_integer_value(json_object_get(call, "arguments")); k++)
      json_array_append_new(types, json_string(k % 2 ? "xp" : "sp"));
    json_t *handler = json_pack("{ss so}", "name", name_in(call), "types", types);
    if (!string_equal(name_in(call), "wavelet"))
      json_object_set_new(handler, "id", json_integer(TASK_COUNT - 1));
    json_array_append_new(reaches, handler);
  }
  json_object_set_new(socket, "reaches", reaches);
}

static const Source *agree(Arena *arena, Diagnostics *diagnostics, json_t *needs) {
  size_t i;
  json_t *socket;
  json_array_foreach(json_object_get(needs, "sockets"), i, socket) {
    answer_calls(socket);
  }
  size_t length = json_dumpb(needs, NULL, 0, 0);
  char *text = arena_alloc(arena, length);
  json_dumpb(needs, text, length, 0);
  return source_from_bytes(arena, diagnostics, "fuzz.rpco.json", text, length);
}

bool fuzz_one(Arena *arena, Diagnostics *diagnostics, const uint8_t *bytes, size_t length) {
  const Source *source =
      source_from_bytes(arena, diagnostics, PROJECT_FOLDER "/tests/fuzz/fuzz.w", bytes, length);
  if (!source) return false;
  if (fuzz_reaches_outside(source)) return true;
  CompileOptions options = {.installed_library = PROJECT_FOLDER "/lib/tungsten",
                            .portable = length % 2,
                            .explain = length % 3 == 0};
  json_t *needs = collect(arena, diagnostics, options, source);
  if (needs && !json_is_true(json_object_get(needs, "complete"))) {
    bind_all(arena, needs, &options);
    json_decref(needs);
    needs = collect(arena, diagnostics, options, source);
  }
  if (!needs) return false;
  bind_all(arena, needs, &options);
  options.agreed = agree(arena, diagnostics, needs);
  json_decref(needs);
  options.dump = dump_name(length % 64);
  options.verify = true;
  Outputs outputs;
  if (!compile(arena, diagnostics, &options, source, &outputs)) return false;
  if (!dump_stops_early(options.dump))
    fuzz_require(assemble_text(arena, text_string(&outputs.listing)) != NULL, "a listing assembles");
  return true;
}
