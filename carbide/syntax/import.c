// Parses the kernel, and finds and parses each file that it imports, once.
#include "base/file.h"
#include "parse.h"

static const char *identity_of(const Unit *unit, const char *path) {
  return source_identity(unit->arena, unit->options->sources, path);
}

static bool parse_file(FileParser *parser, bool in_library) {
  Unit *unit = parser->unit;
  VEC_PUSH(unit->arena, unit->files,
           (UnitFile){parser->source, identity_of(unit, parser->source->path), in_library});
  scan_tokens(parser);
  return parse_tokens(parser);
}

AstNode *parse_kernel(Unit *unit, const Source *source) {
  int errors = unit->diagnostics->errors;
  KnownNames names = {0};
  FileParser parser = {.unit = unit,
                       .source = source,
                       .names = &names,
                       .open_files = 1,
                       .recovery = {.arena = unit->arena, .spent = &(size_t){0}}};
  if (unit->options->cursor_name) parser_declare(&parser, unit->options->cursor_name, false);
  if (!parse_file(&parser, false)) return NULL;
  if (unit->diagnostics->errors > errors && !unit->options->takes_repairs) return NULL;
  AstNode *kernel = parser_node(&parser, AST_BLOCK, (TextSpan){0});
  kernel->items = parser.statements;
  return kernel;
}

static const char *find_import(FileParser *parser, const AstNode *import, TextSpan name) {
  Unit *unit = parser->unit;
  Strings folders = {0};
  VEC_PUSH(unit->arena, folders, path_folder(unit->arena, parser->source->path));
  VEC_EACH (folder, unit->options->library_paths) VEC_PUSH(unit->arena, folders, *folder);
  if (unit->options->installed_library) VEC_PUSH(unit->arena, folders, unit->options->installed_library);

  const char *file = arena_printf(unit->arena, "%s.w", import->name);
  Text searched = {.arena = unit->arena};
  VEC_EACH (folder, folders) {
    const char *path = source_find(unit->arena, unit->options->sources, *folder, file);
    if (path) return path;
    text_printf(&searched, "%s%s", searched.length ? ", " : "", **folder ? *folder : ".");
  }
  parser_fail(parser, CODE_CANNOT_FIND, name, "cannot find %s; searched %s", file, text_string(&searched));
  return NULL;
}

AstNode *parser_import(FileParser *parser, TextSpan name) {
  Unit *unit = parser->unit;
  AstNode *import = parser_named(parser, AST_IMPORT, name);
  const char *path = import->file =
      parser->failed || !*import->name ? NULL : find_import(parser, import, name);
  if (!path) return import;
  const char *library = unit->options->installed_library;
  bool in_library =
      library && string_equal(identity_of(unit, path_folder(unit->arena, path)), identity_of(unit, library));
  if (in_library && !string_equal(import->name, "arch_hdr"))
    unit_extension(unit, import->at, arena_printf(unit->arena, "the library's '%s'", import->name));
  const char *identity = identity_of(unit, path);
  VEC_EACH (file, unit->files) {
    if (string_equal(file->identity, identity)) return import;
  }
  if (parser->open_files >= MAX_OPEN_FILES) {
    parser_fail(parser, CODE_OVER_LIMIT, name,
                "nested too deeply: more than %d files are open through 'import'", MAX_OPEN_FILES);
    return import;
  }
  FileParser inner = {.unit = unit,
                      .names = parser->names,
                      .open_files = parser->open_files + 1,
                      .recovery = {.arena = unit->arena, .spent = parser->recovery.spent}};
  inner.source = source_load(unit->arena, unit->diagnostics, unit->options->sources, path, import->at);
  if (inner.source && parse_file(&inner, in_library))
    import->items = inner.statements;
  else
    parser->failed = true;
  return import;
}
