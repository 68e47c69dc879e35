// Lists every declaration in a kernel and its imports, and every use of one.
#include "tungsten/tree.h"

typedef struct Lister {
  Study *study;
  Arena *arena;
  const AstNode *callee; // of the send that is being visited, which has had its mention
  const char *library;
} Lister;

static Place place_of_node(Lister *lister, const AstNode *node) {
  return study_place(lister->study, node ? node->at : (Location){0});
}

static void mention_declaration(Lister *lister, const AstNode *node, const char *socket) {
  Place at = place_of_node(lister, node);
  study_add_mention(lister->study,
                    (Mention){MENTION_DECLARATION, meaning_of(node), at, at, node->name,
                              declaration_text(lister->arena, node), socket, node->right != NULL});
}

static Mention use_of(Lister *lister, const AstNode *node) {
  const TungstenBuiltin *builtin = node->builtin;
  if (node->kind == AST_MEMBER && !node->declaration) builtin = builtin_named(BUILTIN_METHOD, node->name);
  return (Mention){.kind = MENTION_USE,
                   .at = study_place(lister->study, node->kind == AST_MEMBER ? node->extent : node->at),
                   .target = place_of_node(lister, node->declaration),
                   .name = node->name,
                   .text = builtin ? builtin_text(lister->arena, builtin) : NULL};
}

// A function of the user's own wins over a handler, and a handler over the library's.
static void mention_call(Lister *lister, Send send) {
  const AstNode *callee = send.value && send.value->kind == AST_CALL ? send.value->left : NULL;
  if (!callee || callee->kind != AST_NAME) return;
  if (callee->declaration && !string_starts_with(callee->declaration->at.source->path, lister->library))
    return;
  Mention call = use_of(lister, callee);
  call.kind = MENTION_CALL;
  call.socket = send.socket;
  study_add_mention(lister->study, call);
  lister->callee = callee;
}

static void mention_inner_loop(Lister *lister, const AstNode *loop) {
  const AstNode *inner = loop->body;
  while (inner->kind == AST_BLOCK && inner->items.count == 1) inner = inner->items.items[0];
  if (inner->kind == AST_FOR)
    study_add_mention(lister->study, (Mention){.kind = MENTION_INNER_LOOP,
                                               .at = place_of_node(lister, inner),
                                               .target = place_of_node(lister, loop)});
}

static bool mention_node(AstNode *node, void *data) {
  Lister *lister = data;
  // Only a declarator's attributes can have names in them.
  if (node->kind == AST_DECLARATOR)
    VEC_EACH (attribute, node->attributes) ast_find(*attribute, mention_node, lister);
  if (node->kind == AST_DISPATCH)
    VEC_EACH (handler, node->items) mention_declaration(lister, *handler, bound_socket(node->left));
  if (is_declaration(node) && node->kind != AST_HANDLER) mention_declaration(lister, node, NULL);
  if (node->kind == AST_FOR) mention_inner_loop(lister, node);
  if (node->kind == AST_IMPORT && node->file)
    study_add_mention(
        lister->study,
        (Mention){.kind = MENTION_FILE, .at = place_of_node(lister, node), .target = {.file = node->file}});
  bool is_use =
      node->kind == AST_NAME || node->kind == AST_TAG || node->kind == AST_MEMBER || node->kind == AST_FIELD;
  if (is_use && node != lister->callee && *node->name) study_add_mention(lister->study, use_of(lister, node));
  mention_call(lister, send_of(node));
  return false;
}

static const Exposed *exposed_by(Study *study) {
  Exposed *exposed = ARENA_NEW(&study->arena, Exposed);
  VEC_EACH (mention, study->mentions)
    if (mention->meaning == MEANS_PARAMETER || mention->meaning == MEANS_SOCKET ||
        mention->meaning == MEANS_HANDLER)
      VEC_PUSH(&study->arena, *exposed, *mention);
  return exposed;
}

Study *study_kernel_names(Workspace *workspace, const char *path, const Project *project) {
  Arena arena = {0};
  const char *key = arena_printf(&arena, "kernel %s\n%s", path, project->key);
  Study *study = study_find(workspace, key);
  if (!study) {
    study = study_new(workspace, key, path);
    Diagnostics diagnostics = study_diagnostics(study);
    const Source *source = source_load(&arena, &diagnostics, &study->sources, path, (Location){0});
    if (source)
      ast_find(kernel_tree(study, &arena, project, source), mention_node,
               &(Lister){study, &arena, .library = installed_folder(workspace, &arena, "tungsten")});
    study->result = exposed_by(study);
  }
  arena_free(&arena);
  return study;
}
