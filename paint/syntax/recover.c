// Gives the grammar its tokens, and after each syntax error repairs them (base/repair.h) and parses again.
#include "parse.h"

void paint_parser_say(PaintParser *parser, Diagnostic *error) {
  bool was_stopped = parser->failed;
  parser->failed |= error->code == CODE_OVER_LIMIT;
  if (!was_stopped && (parser->failed || recovery_admits(&parser->recovery, error->at)))
    say_diagnostic(parser->paint->diagnostics, error);
  else
    diagnostic_free(error);
  parser->failed |= diag_gave_up(parser->paint->diagnostics);
}

static void count_brackets(PaintParser *parser, const PaintToken *token) {
  int kind = token->kind;
  if ((kind == ')' || kind == ']' || kind == '}') && parser->unclosed.count) parser->unclosed.count--;
  if (kind == '(' || kind == CALL || kind == '[' || kind == '{')
    VEC_PUSH(parser->paint->arena, parser->unclosed, token);
}

int paint_next_token(PaintParser *parser, PaintNode **node, Location *at) {
  const PaintToken *token = &parser->tokens.items[parser->next++];
  *at = token->at;
  // The grammar's actions change a node, and the token may be read again.
  *node = token->node ? arena_copy(parser->paint->arena, token->node, sizeof **node) : NULL;
  count_brackets(parser, token);
  const ScanMistake *mistake = token->mistake;
  if (mistake) paint_parser_error(parser, mistake->code, mistake->at, "%s", mistake->text);
  return parser->failed ? PAINT_YYerror : token->kind;
}

// An inserted token has no text, and stands where the one before it ends.
static PaintTokens repaired(PaintParser *parser, const Repair *repair) {
  Arena *arena = parser->paint->arena;
  PaintTokens tokens = parser->tokens, result = {0};
  Location at =
      repair->from ? location_end(tokens.items[repair->from - 1].at) : (Location){.source = parser->source};
  for (size_t i = 0; i < repair->from; i++) VEC_PUSH(arena, result, tokens.items[i]);
  for (size_t i = 0; i < repair->count; i++) {
    PaintNode *node = paint_node_new(parser, PAINT_NODE_NAME, at);
    node->text = arena_printf(arena, " %zu", *parser->recovery.spent); // like no other key or parameter
    VEC_PUSH(arena, result, (PaintToken){repair->inserted[i], at, node, NULL});
  }
  for (size_t i = repair->to; i < tokens.count; i++) VEC_PUSH(arena, result, tokens.items[i]);
  return result;
}

static bool repair_tokens(PaintParser *parser) {
  Arena scratch = {0};
  RepairTokens tokens = {0};
  VEC_EACH (token, parser->tokens)
    VEC_PUSH(&scratch, tokens, (RepairToken){token->kind, location_line(token->at)});
  Repair repair;
  bool is_found = recovery_find(&parser->recovery, &PAINT_GRAMMAR, tokens, parser->next - 1, &repair);
  arena_free(&scratch);
  if (is_found) parser->tokens = repaired(parser, &repair);
  return is_found;
}

const PaintNode *paint_parse_repairing(Paint *paint, const Source *source) {
  PaintParser parser = {
      .paint = paint, .source = source, .recovery = {.arena = paint->arena, .spent = &(size_t){0}}};
  paint_scan_tokens(&parser);
  while (paint_yyparse(&parser) != 0) {
    if (parser.failed || !repair_tokens(&parser)) return NULL;
    parser.next = parser.unclosed.count = 0;
  }
  return parser.failed ? NULL : parser.file;
}

const PaintNode *paint_parse(Paint *paint, const Source *source) {
  int errors = paint->diagnostics->errors;
  const PaintNode *block = paint_parse_repairing(paint, source);
  return paint->diagnostics->errors == errors ? block : NULL;
}
