// What may stand at the cursor in a layout: a kernel's name, a key of its map, or any name in scope.
#include "base/file.h"
#include "paint/walk.h"
#include "tungsten/kernels.h"

typedef struct LayoutOfferer {
  Offers offers;
  bool is_settled; // the walk has met the cursor
} LayoutOfferer;

// True only the first time, as a key that has no value yet is also visited as a name.
static bool meets_cursor(Walk *walk, const PaintNode *node) {
  LayoutOfferer *offerer = walk->context;
  if (offerer->is_settled || !string_ends_with(node->text, CURSOR_NAME)) return false;
  return offerer->is_settled = true;
}

static void offer(Walk *walk, const char *name, const char *detail, Meaning meaning) {
  LayoutOfferer *offerer = walk->context;
  VEC_PUSH(walk->paint.arena, offerer->offers.items, (Item){name, detail, .meaning = meaning});
}

static void offer_names(Walk *walk, const PaintNode *node, const Definition *meant) {
  (void)meant;
  if (!meets_cursor(walk, node)) return;
  Arena *arena = walk->paint.arena;
  static const char *const keywords[] = {"let", "define", "include"};
  for (size_t i = 0; i < COUNT_OF(keywords); i++) offer(walk, keywords[i], NULL, MEANS_KEYWORD);
  const Builtin *tables[] = {VALUE_BUILTINS, REGION_BUILTINS};
  for (size_t i = 0; i < COUNT_OF(tables); i++)
    for (const Builtin *builtin = tables[i]; builtin->name; builtin++)
      offer(walk, builtin->name, paint_builtin_text(arena, builtin), MEANS_FUNCTION);
  VEC_EACH (each, walk->in_scope) {
    const PaintNode *definition = (*each)->node;
    if (!definition || definition->at.length)
      offer(walk, (*each)->name, definition ? definition_text(arena, definition) : NULL,
            meaning_of_definition(definition));
  }
}

static void offer_kernels(Walk *walk, const PaintNode *node, const char *path) {
  (void)path;
  if (node->kind != PAINT_NODE_STRING || !meets_cursor(walk, node)) return;
  LayoutOfferer *offerer = walk->context;
  Arena *arena = walk->paint.arena;
  Strings folders = {0};
  VEC_PUSH(arena, folders, path_folder(arena, walk->study->path));
  VEC_EACH (library, walk->project->libraries) VEC_PUSH(arena, folders, *library);
  offer_files(walk->study->workspace, arena, folders, LANGUAGE_TUNGSTEN, &offerer->offers);
}

static void offer_keys(Walk *walk, const PaintNode *key, const Study *kernel) {
  const Exposed *exposed = kernel->result;
  if (meets_cursor(walk, key))
    VEC_EACH (mention, *exposed)
      if (mention->meaning != MEANS_HANDLER) offer(walk, mention->name, mention->text, mention->meaning);
}

Offers layout_offers(Study *study, const Source *source) {
  static const Visitor visitor = {.use = offer_names, .name_file = offer_kernels, .bind = offer_keys};
  LayoutOfferer offerer = {0};
  walk_layout(study, &study->arena, source, &visitor, &offerer);
  return offerer.offers;
}
