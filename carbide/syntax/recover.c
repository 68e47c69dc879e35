// Parses a file, and after each syntax error repairs its tokens (base/repair.h) and parses it again.
#include "parse.h"

// An error at the end of a file that a comment has cut short is the comment's fault.
static bool is_said(FileParser *parser, const Diagnostic *error) {
  bool is_follower = parser->is_cut_short && error->at.offset >= parser->scanned;
  return parser->failed || (!is_follower && recovery_admits(&parser->recovery, error->at));
}

void parser_say(FileParser *parser, Diagnostic *error) {
  bool was_stopped = parser->failed;
  parser->failed |= error->code == CODE_OVER_LIMIT || error->code == CODE_FILE_TOO_LARGE;
  if (!was_stopped && is_said(parser, error))
    unit_say(parser->unit, error);
  else
    diagnostic_free(error);
  parser->failed |= diag_gave_up(parser->unit->diagnostics);
}

// An inserted token has no text, and stands where the one before it ends.
static Tokens repaired(Arena *arena, Tokens tokens, const Repair *repair) {
  Tokens result = {0};
  uint32_t end = repair->from ? tokens.items[repair->from - 1].span.end : 0;
  for (size_t i = 0; i < repair->from; i++) VEC_PUSH(arena, result, tokens.items[i]);
  for (size_t i = 0; i < repair->count; i++)
    VEC_PUSH(arena, result,
             (Token){.kind = repair->inserted[i], .scanned = repair->inserted[i], .span = {end, end}});
  for (size_t i = repair->to; i < tokens.count; i++) VEC_PUSH(arena, result, tokens.items[i]);
  VEC_EACH (token, result) token->kind = token->scanned;
  return result;
}

static bool repair_tokens(FileParser *parser) {
  size_t error = parser->next - 1;
  parser_settle_ahead(parser, REPAIR_HORIZON);
  Arena scratch = {0};
  RepairTokens tokens = {0};
  VEC_EACH (token, parser->tokens)
    VEC_PUSH(&scratch, tokens, (RepairToken){token->kind, location_line(parser_at(parser, token->span))});
  Repair repair;
  bool is_found = recovery_find(&parser->recovery, &TUNGSTEN_GRAMMAR, tokens, error, &repair);
  arena_free(&scratch);
  if (is_found) parser->tokens = repaired(parser->unit->arena, parser->tokens, &repair);
  return is_found;
}

bool parse_tokens(FileParser *parser) {
  Unit *unit = parser->unit;
  size_t names = parser->names->declared.count, files = unit->files.count;
  while (!parser->failed && tungsten_grammar_parse(parser) != 0) {
    if (parser->failed || !repair_tokens(parser)) return false;
    parser_close_scope(parser, names);
    unit->files.count = files;
    parser->next = parser->open.count = 0;
  }
  return !parser->failed;
}
