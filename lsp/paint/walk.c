// The rules are those of paint/language/names.c. Variables and functions are apart, and so are the names of
// the installed library. A top-level function sees the names that are bound when it is called; here its body
// is walked last, so it sees the last of each.
#include "paint/walk.h"

#include "base/file.h"
#include "driver/fabric.h"
#include "tungsten/kernels.h"

PaintOptions layout_options(Study *study, Arena *arena, const Project *project) {
  PaintOptions options = {.arch = machine_find(NULL)->name,
                          .sources = &study->sources,
                          .libraries = project->libraries,
                          .installed_library = installed_folder(study->workspace, arena, "paint"),
                          .host = project->host,
                          .vendor = project->vendor,
                          .portable = project->portable};
  VEC_EACH (variable, project->variables)
    if (variable->value) VEC_PUSH(arena, options.settings, (PaintSetting){variable->name, variable->value});
  return options;
}

// ---- Describing

const Builtin *paint_builtin(const char *name) {
  const Builtin *tables[] = {VALUE_BUILTINS, REGION_BUILTINS};
  for (size_t i = 0; i < COUNT_OF(tables); i++)
    for (const Builtin *builtin = tables[i]; builtin->name; builtin++)
      if (string_equal(builtin->name, name)) return builtin;
  return NULL;
}

const char *paint_builtin_text(Arena *arena, const Builtin *builtin) {
  return arena_printf(arena, "%s(%s)", builtin->name, builtin->usage);
}

const char *definition_text(Arena *arena, const PaintNode *node) {
  if (node->kind == PAINT_NODE_LET) return text_of_span(arena, node->extent);
  if (node->kind != PAINT_NODE_DEFINE) return node->text;
  Text text = {.arena = arena};
  text_printf(&text, "define %s(", node->text);
  for (const PaintNode *parameter = node->children.first->next; parameter; parameter = parameter->next)
    text_printf(&text, "%s%s", parameter->text, parameter->next ? " " : "");
  text_add(&text, ")");
  return text_string(&text);
}

Meaning meaning_of_definition(const PaintNode *node) {
  return !node ? MEANS_CONSTANT : node->kind == PAINT_NODE_DEFINE ? MEANS_FUNCTION : MEANS_VARIABLE;
}

// ---- Scopes

static bool is_in_library(const Walk *walk, const PaintNode *node) {
  return paint_is_library(&walk->paint, node->at.source);
}

static const char *key_of(Walk *walk, const char *name, bool is_function, bool in_library) {
  return arena_printf(walk->paint.arena, "%d%d%s", is_function, in_library, name);
}

static Definition *enter(Walk *walk, Definition given) {
  Arena *arena = walk->paint.arena;
  Definition *definition = arena_copy(arena, &given, sizeof given);
  definition->key =
      key_of(walk, given.name, meaning_of_definition(given.node) == MEANS_FUNCTION, given.in_library);
  definition->hides = table_find(&walk->innermost, definition->key);
  table_set(arena, &walk->innermost, definition->key, definition);
  VEC_PUSH(arena, walk->in_scope, definition);
  return definition;
}

static Definition *enter_node(Walk *walk, const PaintNode *node) {
  return enter(walk, (Definition){.name = node->text,
                                  .node = node,
                                  .at = study_place(walk->study, node->at),
                                  .in_library = is_in_library(walk, node)});
}

static void define(Walk *walk, const PaintNode *node) {
  const Definition *definition = enter_node(walk, node);
  if (walk->visitor->define && node->at.length) walk->visitor->define(walk, definition);
}

static const Definition *find(Walk *walk, const PaintNode *node, bool is_function) {
  bool in_library = is_in_library(walk, node);
  const Definition *own = table_find(&walk->innermost, key_of(walk, node->text, is_function, in_library));
  if (own || (in_library && is_function)) return own;
  return table_find(&walk->innermost, key_of(walk, node->text, is_function, !in_library));
}

// ---- The walk

static void walk_node(Walk *walk, const PaintNode *node);
static void walk_file(Walk *walk, const Source *source);

static void walk_body(Walk *walk, const PaintNode *function) {
  size_t outside = walk->in_scope.count;
  const PaintNode *body = function->children.first;
  for (const PaintNode *parameter = body->next; parameter; parameter = parameter->next)
    define(walk, parameter);
  walk_node(walk, body);
  while (walk->in_scope.count > outside) {
    const Definition *local = walk->in_scope.items[--walk->in_scope.count];
    table_set(walk->paint.arena, &walk->innermost, local->key, local->hides);
  }
}

static void walk_include(Walk *walk, const PaintNode *include) {
  Paint *paint = &walk->paint;
  Strings folders = include_folders(paint, include);
  const char *path = find_in_folders(paint, &folders, include->text);
  if (walk->visitor->name_file) walk->visitor->name_file(walk, include, path);
  if (!path || table_find(&walk->files, path)) return;
  const Source *source =
      source_load(paint->arena, &(Diagnostics){0}, walk->options.sources, path, include->at);
  if (!source) return;
  if (string_equal(path_folder(paint->arena, path), walk->options.installed_library))
    VEC_PUSH(paint->arena, paint->library_files, source);
  walk_file(walk, source);
}

// Returns the names in the kernel, if `name` is a string that names one.
static const Study *walk_kernel_name(Walk *walk, const PaintNode *name) {
  if (!name || name->kind != PAINT_NODE_STRING) return NULL;
  KernelFiles files = kernel_files(&walk->paint, name, name->text);
  const char *path = files.listing ? files.listing : files.source;
  if (walk->visitor->name_file) walk->visitor->name_file(walk, name, path);
  if (!files.source) return NULL;
  return study_add_part(walk->study, study_kernel_names(walk->study->workspace, files.source, walk->project));
}

static void walk_code(Walk *walk, const PaintNode *call) {
  const PaintNode *name = call->children.first ? call->children.first->next : NULL;
  const Study *kernel = walk_kernel_name(walk, name);
  if (name && name->kind == PAINT_NODE_CALL && string_equal(name->text, "setif"))
    for (const PaintNode *choice = name->children.first; choice; choice = choice->next)
      walk_kernel_name(walk, choice);
  const PaintNode *map = kernel ? name->next : NULL;
  if (!map || (map->kind != PAINT_NODE_MAP && map->kind != PAINT_NODE_LIST) || !walk->visitor->bind) return;
  for (const PaintNode *key = map->children.first; key; key = key->next)
    if (key->kind == PAINT_NODE_ENTRY || key->kind == PAINT_NODE_NAME) walk->visitor->bind(walk, key, kernel);
}

static void walk_node(Walk *walk, const PaintNode *node) {
  bool is_call = node->kind == PAINT_NODE_CALL;
  if (node->kind == PAINT_NODE_DEFINE) {
    define(walk, node);
    walk_body(walk, node);
    return;
  }
  const Definition *definition = is_call || node->kind == PAINT_NODE_NAME ? find(walk, node, is_call) : NULL;
  if ((is_call || node->kind == PAINT_NODE_NAME) && node->at.length && walk->visitor->use)
    walk->visitor->use(walk, node, definition);
  if (is_call && !definition && string_equal(node->text, "code")) walk_code(walk, node);
  for (const PaintNode *child = node->children.first; child; child = child->next) {
    // A string that is given to a function of the user's may well end up in a `code`.
    if (definition && !definition->in_library) walk_kernel_name(walk, child);
    walk_node(walk, child);
  }
  if (node->kind == PAINT_NODE_LET) define(walk, node);
}

static void walk_file(Walk *walk, const Source *source) {
  table_add(walk->paint.arena, &walk->files, source->path);
  const PaintNode *block = paint_parse_repairing(&walk->paint, source);
  if (!block) return;
  for (const PaintNode *node = block->children.first; node; node = node->next)
    if (node->kind == PAINT_NODE_DEFINE && !find(walk, node, true) && !paint_builtin(node->text))
      enter_node(walk, node);
  for (const PaintNode *node = block->children.first; node; node = node->next) {
    if (node->kind == PAINT_NODE_INCLUDE) {
      walk_include(walk, node);
    } else if (node->kind == PAINT_NODE_DEFINE) {
      define(walk, node);
      VEC_PUSH(walk->paint.arena, walk->bodies, node);
    } else {
      walk_node(walk, node);
    }
  }
}

void walk_layout(Study *study, Arena *arena, const Source *source, const Visitor *visitor, void *context) {
  Diagnostics diagnostics = study_diagnostics(study);
  Walk walk = {
      .study = study, .project = project_of(study, study->path), .visitor = visitor, .context = context};
  walk.options = layout_options(study, arena, walk.project);
  walk.paint = (Paint){arena, &diagnostics, &walk.options, source, .said.arena = arena};
  VEC_EACH (variable, walk.project->variables)
    enter(&walk, (Definition){.name = variable->name, .at = variable->at});
  walk_file(&walk, source);
  VEC_EACH (function, walk.bodies) walk_body(&walk, *function);
  study->parses = !diagnostics.errors;
}
