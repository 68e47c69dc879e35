// Lists every definition in a layout, and every use of one.
#include "paint/walk.h"
#include "tungsten/kernels.h"

static void mention_definition(Walk *walk, const Definition *definition) {
  const PaintNode *node = definition->node;
  study_add_mention(walk->study,
                    (Mention){MENTION_DECLARATION, meaning_of_definition(node), definition->at,
                              definition->at, node->text, .text = definition_text(walk->paint.arena, node)});
}

static void mention_use(Walk *walk, const PaintNode *node, const Definition *definition) {
  const Builtin *builtin = !definition && node->kind == PAINT_NODE_CALL ? paint_builtin(node->text) : NULL;
  study_add_mention(walk->study,
                    (Mention){.kind = MENTION_USE,
                              .at = study_place(walk->study, node->at),
                              .target = definition ? definition->at : (Place){0},
                              .name = node->text,
                              .text = builtin ? paint_builtin_text(walk->paint.arena, builtin) : NULL});
}

static void mention_file(Walk *walk, const PaintNode *node, const char *path) {
  if (path)
    study_add_mention(
        walk->study,
        (Mention){.kind = MENTION_FILE, .at = study_place(walk->study, node->at), .target.file = path});
}

// In `code(r 'k [N:4])`, the key `N` is a use of the kernel's parameter.
static void mention_binding(Walk *walk, const PaintNode *key, const Study *kernel) {
  const Exposed *exposed = kernel->result;
  VEC_EACH (declaration, *exposed)
    if (key->kind == PAINT_NODE_ENTRY && declaration->meaning != MEANS_HANDLER &&
        string_equal(declaration->name, key->text))
      study_add_mention(walk->study, (Mention){.kind = MENTION_USE,
                                               .at = study_place(walk->study, key->at),
                                               .target = declaration->at,
                                               .name = key->text});
}

Study *study_layout_names(Workspace *workspace, const char *path) {
  static const Visitor mentions = {mention_definition, mention_use, mention_file, mention_binding};
  Arena arena = {0};
  const char *key = arena_printf(&arena, "layout names %s", path);
  Study *study = study_find(workspace, key);
  if (!study) {
    study = study_new(workspace, key, path);
    Diagnostics diagnostics = study_diagnostics(study);
    const Source *source = source_load(&arena, &diagnostics, &study->sources, path, (Location){0});
    if (source) walk_layout(study, &arena, source, &mentions, NULL);
  }
  arena_free(&arena);
  return study;
}

static void add_definitions(Arena *arena, const PaintNode *block, Items *items) {
  for (const PaintNode *node = block->children.first; node; node = node->next) {
    if ((node->kind != PAINT_NODE_LET && node->kind != PAINT_NODE_DEFINE) || !node->at.length) continue;
    Item item = {
        node->text, definition_text(arena, node), meaning_of_definition(node), node->at, node->extent, {0}};
    if (node->kind == PAINT_NODE_DEFINE) add_definitions(arena, node->children.first, &item.inner);
    VEC_PUSH(arena, *items, item);
  }
}

Items layout_outline(Study *study, const Source *source) {
  Paint paint = {.arena = &study->arena, .diagnostics = &(Diagnostics){0}, .options = &(PaintOptions){0}};
  const PaintNode *block = paint_parse_repairing(&paint, source);
  Items items = {0};
  if (block) add_definitions(&study->arena, block, &items);
  return items;
}
