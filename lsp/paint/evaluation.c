// Evaluates a layout, and keeps the values that its names take.
#include "language/evaluate.h"
#include "layout/color.h"
#include "paint/build.h"
#include "tungsten/kernels.h"

#include <string.h>

// A parameter may take a new one in each of a million calls.
enum { MOST_VALUES_KEPT = 8 };

typedef struct Values {
  const PaintNode *node;
  VEC(PaintValue) taken;
} Values;

typedef struct LayoutRun {
  Study *study;
  const Project *project;
  Arena arena;
  Paint paint;
  Table by_node;
  VEC(Values *) values;
} LayoutRun;

static void hear_binding(void *listener, const PaintNode *node, const PaintValue *value) {
  LayoutRun *run = listener;
  Values *values = table_get(&run->by_node, (const void *)&node, sizeof node);
  if (!values) {
    values = ARENA_NEW(&run->arena, Values);
    values->node = node;
    table_put(&run->arena, &run->by_node, (const void *)&node, sizeof node, values);
    VEC_PUSH(&run->arena, run->values, values);
  }
  VEC_EACH (known, values->taken)
    if (known->kind == value->kind && known->integer == value->integer) return;
  if (values->taken.count <= MOST_VALUES_KEPT) VEC_PUSH(&run->arena, values->taken, *value);
}

// A color gets its number only when the whole program has run.
static Fact fact_of(LayoutRun *run, const PaintNode *node, PaintValue value, bool has_ended) {
  Fact fact = {study_place(run->study, node->at), "Value", paint_value_text(&run->paint, value)};
  if (value.kind == VALUE_COLOR && has_ended)
    return (Fact){fact.at, "Color",
                  arena_printf(&run->arena, "%d", color_number(&run->paint, (int)value.integer))};
  if (value.kind == VALUE_REGION)
    fact.text =
        arena_printf(&run->arena, "a region of %d by %d tiles", value.region->width, value.region->height);
  return fact;
}

// ---- Errors that are not the file's fault

static bool is_unknown_variable(const LayoutRun *run, const Message *message) {
  VEC_EACH (variable, run->project->variables) {
    const char *name = message->said.text + 1;
    size_t length = strlen(variable->name);
    if (!variable->value && !strncmp(name, variable->name, length) && name[length] == '`') return true;
  }
  return false;
}

static bool defines_functions(const Study *names) {
  VEC_EACH (mention, names->mentions)
    if (mention->meaning == MEANS_FUNCTION && string_equal(mention->at.file, names->path)) return true;
  return false;
}

// The error that ends an evaluation is its last message.
static void excuse(LayoutRun *run, const Study *names) {
  Study *study = run->study;
  Message *last = study->messages.count ? &study->messages.items[study->messages.count - 1] : NULL;
  if (last && last->code == CODE_NOT_DECLARED && is_unknown_variable(run, last)) {
    last->severity = SEVERITY_NOTE;
    last->said.text =
        "only make can work out this value, so the layout is not checked from here on; to have it "
        "checked, give the value in the first row of test.rc";
  }
  // A file of functions is there to be included.
  if (last && last->code == CODE_NO_LAYOUT && !run->paint.result && defines_functions(names))
    study->messages.count--;
}

// ---- Running

static void add_kernel_names(LayoutRun *run, const Fabric *fabric) {
  Study *study = run->study;
  Table added = {0};
  VEC_EACH (variant, fabric->variants) {
    const char *path = (*variant)->source;
    if (path && table_add(&run->arena, &added, path))
      study_add_part(study, study_kernel_names(study->workspace, path, run->project));
  }
}

static void take_stock(LayoutRun *run, Region layout, bool builds) {
  Study *study = run->study;
  jmp_buf boundary;
  run->paint.boundary = &boundary;
  if (!setjmp(boundary)) {
    run->paint.steps = study->workspace->options.withheld_steps;
    Fabric fabric = fabric_of_layout(&run->paint, layout);
    if (builds)
      build_kernels(study, run->project, &run->paint, &fabric);
    else
      add_kernel_names(run, &fabric);
  }
  run->paint.boundary = NULL;
}

static Study *evaluated(Workspace *workspace, const char *path, bool builds) {
  const char *key = arena_printf(&workspace->scratch, "layout %d %s", builds, path);
  Study *study = study_find(workspace, key);
  if (study) return study;
  study = study_new(workspace, key, path);
  const Study *names = study_add_part(study, study_layout_names(workspace, path));
  if (!names->parses) return study;

  LayoutRun run = {.study = study, .project = project_of(study, path)};
  Diagnostics diagnostics = study_diagnostics(study);
  PaintOptions options = layout_options(study, &run.arena, run.project);
  options.on_binding = hear_binding;
  options.listener = &run;
  run.paint = (Paint){&run.arena, &diagnostics, &options, .steps = workspace->options.withheld_steps};
  Region layout;
  bool has_ended = paint_evaluate(&run.paint, path, &layout);
  VEC_EACH (values, run.values)
    VEC_EACH (value, (*values)->taken)
      study_add_fact(study, fact_of(&run, (*values)->node, *value, has_ended));
  if (has_ended)
    take_stock(&run, layout, builds);
  else
    excuse(&run, names);
  arena_free(&run.arena);
  return study;
}

Study *study_layout_kernels(Workspace *workspace, const char *path) {
  return evaluated(workspace, path, false);
}

Study *study_layout(Workspace *workspace, const char *path) {
  return evaluated(workspace, path, true);
}
