// The steps are those of paint/driver/compile.c: list each variant's handlers, follow the routes, and compile
// against what is agreed. But the driver stops at the first step that fails, and an editor needs the rest
// most while a kernel is half typed. So a variant that does not compile gets a *sketch* of its interface,
// made from its names alone. The routes are then followed only to find handlers, and each kernel is checked
// on its own.
#include "paint/build.h"

#include "driver/bindings.h"
#include "driver/compile.h"
#include "driver/follow.h"
#include "driver/handlers.h"
#include "handlers/files.h"
#include "tungsten/kernels.h"

#include <string.h>

// An edit to a kernel compiles its variants again, so these bound the wait.
enum { MOST_VARIANTS_AGREED = 64, MOST_VARIANTS_OF_A_KERNEL = 8 };

typedef struct Builder {
  Study *study;
  const Project *project;
  Paint *paint;
  Fabric *fabric;
  Table kernels, links;
} Builder;

typedef struct KernelUse {
  const Study *names;
  int variants;
} KernelUse;

static KernelUse *use_of(Builder *builder, const Variant *variant) {
  KernelUse *use = table_find(&builder->kernels, variant->source);
  if (use) return use;
  Study *study = builder->study;
  use = ARENA_NEW(builder->paint->arena, KernelUse);
  use->names = study_add_part(study, study_kernel_names(study->workspace, variant->source, builder->project));
  table_set(builder->paint->arena, &builder->kernels, variant->source, use);
  return use;
}

static KernelJob job_of(Builder *builder, const Variant *variant) {
  return (KernelJob){variant->source, builder->project, map_as_terms(builder->paint, variant->bindings),
                     map_as_terms(builder->paint, variant->attributes), .has_layout = true};
}

static const PaintValue *bound_to(Builder *builder, const Variant *variant, const char *name) {
  return value_of_key(variant->bindings, paint_name(builder->paint, name, strlen(name)));
}

// ---- Interfaces

static bool read_offered(Builder *builder, Variant *variant) {
  Study *study = builder->study;
  KernelJob job = job_of(builder, variant);
  const char *text = study_add_part(study, study_offered_handlers(study->workspace, &job))->result;
  json_t *root = text ? json_loads(text, 0, NULL) : NULL;
  bool is_read =
      root && !handler_file_read(builder->paint->arena, HANDLERS_OFFERED, root, &variant->interface).key;
  json_decref(root);
  if (is_read) bindings_check(builder->paint, variant);
  return is_read && variant->interface.complete;
}

static FilePlace file_place(Builder *builder, Place at) {
  return place_of((Location){kernel_source(builder->paint, at.file), at.offset, 0});
}

// Every socket may send, and has each handler whose dispatch may be on it.
static Interface sketch(Builder *builder, const Variant *variant) {
  Arena *arena = builder->paint->arena;
  Interface interface = {0};
  if (!variant->source) return interface;
  const Exposed *exposed = use_of(builder, variant)->names->result;
  VEC_EACH (socket, *exposed) {
    const PaintValue *value =
        socket->meaning == MEANS_SOCKET ? bound_to(builder, variant, socket->name) : NULL;
    if (!value || value->kind != VALUE_COLOR) continue;
    SocketFacts facts = {.name = socket->name, .color = (int)value->integer, .used = true};
    facts.at = facts.sends = facts.receives = file_place(builder, socket->at);
    VEC_EACH (handler, *exposed)
      if (handler->meaning == MEANS_HANDLER &&
          (!handler->socket || string_equal(handler->socket, socket->name)))
        VEC_PUSH(arena, facts.handlers,
                 (Signature){.name = handler->name, .at = file_place(builder, handler->at)});
    VEC_PUSH(arena, interface.sockets, facts);
  }
  return interface;
}

// False if any is only a sketch.
static bool find_interfaces(Builder *builder) {
  bool are_few = builder->fabric->variants.count <= MOST_VARIANTS_AGREED, are_real = true;
  VEC_EACH (each, builder->fabric->variants) {
    Variant *variant = *each;
    if (!are_few || !variant->source || !use_of(builder, variant)->names->succeeded ||
        !read_offered(builder, variant)) {
      variant->interface = sketch(builder, variant);
      are_real = false;
    }
    variant->colors = interface_colors(&variant->interface);
  }
  return are_real;
}

// ---- Results

static void follow_in_silence(Builder *builder) {
  Paint *paint = builder->paint;
  Diagnostics *heard = paint->diagnostics;
  paint->diagnostics = ARENA_NEW(paint->arena, Diagnostics);
  handlers_find_models(paint, builder->fabric);
  follow_routes(paint, builder->fabric);
  paint->diagnostics = heard;
}

static void add_links(Builder *builder, const Variant *variant, const SocketFacts *socket) {
  Study *study = builder->study;
  Arena *arena = builder->paint->arena;
  const Reach *reach = socket->color == NO_INDEX ? NULL : variant->reaches[socket->color];
  if (!reach || !table_add(arena, &builder->links,
                           arena_printf(arena, "%u %s %s", reach->number, socket->name, variant->source)))
    return;
  Handlers handlers = reached_handlers(arena, builder->fabric, reach);
  VEC_EACH (handler, handlers) {
    Link link = {study_note_file(study, variant->source), arena_strdup(&study->arena, socket->name),
                 arena_strdup(&study->arena, (*handler)->name),
                 study_place(study, place_location(builder->paint, (*handler)->at))};
    VEC_PUSH(&study->arena, study->links, link);
  }
}

// The layout knows these even if the kernel does not compile.
static void add_bound_values(Builder *builder, const Variant *variant) {
  const Study *names = use_of(builder, variant)->names;
  const Exposed *exposed = names->result;
  VEC_EACH (mention, *exposed) {
    const PaintValue *value = bound_to(builder, variant, mention->name);
    if (!value) continue;
    if (mention->meaning == MEANS_SOCKET && value->kind == VALUE_COLOR)
      study_add_fact(builder->study, (Fact){mention->at, "Color",
                                            paint_value_text(builder->paint, value_integer(value->integer))});
    if (mention->meaning == MEANS_PARAMETER && value_is_number(*value) &&
        (value->kind == VALUE_INTEGER || !names->succeeded))
      study_add_fact(builder->study, (Fact){mention->at, "Value", paint_value_text(builder->paint, *value)});
  }
}

void build_kernels(Study *study, const Project *project, Paint *paint, Fabric *fabric) {
  Builder builder = {.study = study, .project = project, .paint = paint, .fabric = fabric};
  bool is_agreed = find_interfaces(&builder) && !paint->diagnostics->errors;
  if (is_agreed)
    is_agreed = agree_on_handlers(paint, fabric);
  else
    follow_in_silence(&builder);
  study->has_routes = true;
  VEC_EACH (each, fabric->variants) {
    const Variant *variant = *each;
    if (!variant->source) continue;
    VEC_EACH (socket, variant->interface.sockets) add_links(&builder, variant, socket);
    add_bound_values(&builder, variant);
    if (use_of(&builder, variant)->variants++ >= MOST_VARIANTS_OF_A_KERNEL) continue;
    KernelJob job = job_of(&builder, variant);
    if (is_agreed) job.agreed = handlers_file_text(paint, fabric, variant);
    study_add_part(study, study_variant(study->workspace, &job));
  }
}
