// The scanner's actions. Nothing separates Paint's arguments or statements, so spacing decides two things,
// here and not in the grammar. A `(` right after a name starts a call: `f(x)` is one value and `f (x)` is
// two. And among arguments, a `-` with a space before it and none after starts the next one: `f(a -b)` has
// two arguments, and `f(a - b)` has one. Among statements it does so only at the start of a line.
#include "base/text.h"
#include "layout/route.h"
#include "parse.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *token_text(const PaintParser *parser) {
  return arena_strndup(parser->paint->arena, parser->source->text + parser->start,
                       parser->end - parser->start);
}

int paint_scan_mistake(PaintParser *parser, DiagnosticCode code, Location at, const char *format, ...) {
  Arena *arena = parser->paint->arena;
  va_list arguments;
  va_start(arguments, format);
  ScanMistake mistake = {code, at, arena_vprintf(arena, format, arguments)};
  va_end(arguments);
  parser->mistake = arena_copy(arena, &mistake, sizeof mistake);
  return PAINT_YYUNDEF;
}

// `2x` would otherwise be two arguments.
static int finish_number(PaintParser *parser) {
  const char *after = parser->source->text + parser->end;
  if (*after == '.' || name_length(after, parser->source->length - parser->end))
    return paint_scan_mistake(parser, CODE_SYNTAX_ERROR, location_end(current_token(parser)),
                              "syntax error: expected a space or an operator after the number");
  return NUMBER;
}

int paint_scan_integer(PaintParser *parser, PaintNode **node) {
  *node = paint_node_new(parser, PAINT_NODE_INTEGER, current_token(parser));
  const char *text = token_text(parser);
  if (!string_to_integer(text, &(*node)->integer) || (*node)->integer < 0)
    return paint_scan_mistake(parser, CODE_DOES_NOT_FIT, current_token(parser),
                              "%.40s does not fit in a 64-bit integer", text);
  return finish_number(parser);
}

int paint_scan_float(PaintParser *parser, PaintNode **node) {
  *node = paint_node_new(parser, PAINT_NODE_FLOAT, current_token(parser));
  const char *text = token_text(parser);
  (*node)->real = strtod(text, NULL);
  if (isinf((*node)->real))
    return paint_scan_mistake(parser, CODE_DOES_NOT_FIT, current_token(parser),
                              "%.40s does not fit in a float", text);
  return finish_number(parser);
}

int paint_scan_string(PaintParser *parser, PaintNode **node) {
  Text text = {.arena = parser->paint->arena};
  const char *chars = parser->source->text;
  for (Offset at = parser->start + 1; at + 1 < parser->end; at++) {
    if (chars[at] == '\\' && (chars[at + 1] == '"' || chars[at + 1] == '\\')) at++;
    text_add_byte(&text, chars[at]);
  }
  *node = paint_node_new(parser, PAINT_NODE_STRING, current_token(parser));
  (*node)->text = paint_name(parser->paint, text_string(&text), text.length);
  return STRING;
}

int paint_scan_route(PaintParser *parser, PaintNode **node) {
  RouteText *route = ARENA_NEW(parser->paint->arena, RouteText);
  size_t read = 0;
  RouteProblem problem = route_parse(route, parser->source->text + parser->start, &read);
  Location stop = {parser->source, parser->start + (Offset)read, 0};
  if (problem.code) return paint_scan_mistake(parser, problem.code, stop, "%s", problem.text);
  if (route->route.pop == POP_ALWAYS) paint_parser_extension(parser, current_token(parser), "`pop=always`");
  *node = paint_node_new(parser, PAINT_NODE_ROUTE, current_token(parser));
  (*node)->route = route;
  return ROUTE;
}

int paint_scan_word(PaintParser *parser, PaintNode **node, PaintNodeKind kind, size_t mark) {
  const char *text = parser->source->text + parser->start + mark;
  size_t length = parser->end - parser->start - mark;
  // The pattern took every byte outside ASCII for a letter.
  for (size_t at = 0; at < length;) {
    size_t name = name_length(text + at, length - at);
    if (!name && (text[at] & 0x80)) return paint_scan_stray(parser, parser->start + (Offset)(mark + at));
    at += name ? name : 1;
  }
  *node = paint_node_new(parser, kind, current_token(parser));
  (*node)->text = paint_name(parser->paint, text, length);
  if (kind == PAINT_NODE_NAME) return NAME;
  return kind == PAINT_NODE_STRING ? STRING : PLACEHOLDER;
}

int paint_scan_operator(PaintParser *parser, PaintNode **node, PaintOperator operation) {
  *node = paint_node_new(parser, PAINT_NODE_OPERATOR, current_token(parser));
  (*node)->operation = operation;
  if (operation == PAINT_REMAINDER) paint_parser_extension(parser, current_token(parser), "`%`");
  if (operation < PAINT_EQUAL) return operation < PAINT_MULTIPLY ? ADD : MULTIPLY;
  paint_parser_extension(parser, current_token(parser), "a comparison");
  return COMPARE;
}

static bool ends_operand(int token) {
  return token == NAME || token == NUMBER || token == STRING || token == PLACEHOLDER || token == ROUTE ||
         token == ')' || token == ']';
}

// Whether a `-` that follows an operand belongs to the next item rather than joining the two.
static bool starts_next_item(const PaintParser *parser) {
  const char *text = parser->source->text;
  size_t gap = parser->start - parser->previous_end;
  if (!gap || isspace((unsigned char)text[parser->end])) return false;
  switch (parser->open_count ? parser->open[parser->open_count - 1] : AMONG_STATEMENTS) {
  case AMONG_ARGUMENTS: return true;
  case AMONG_STATEMENTS: return memchr(text + parser->previous_end, '\n', gap) != NULL;
  case IN_PARENTHESES: break;
  }
  return false;
}

int paint_scan_minus(PaintParser *parser, PaintNode **node) {
  if (ends_operand(parser->previous)) {
    if (!starts_next_item(parser)) return paint_scan_operator(parser, node, PAINT_SUBTRACT);
    paint_parser_extension(parser, current_token(parser), "a `-` that starts a new argument");
  }
  parser->prefix_operators = parser->previous == NEGATE ? parser->prefix_operators + 1 : 1;
  if (parser->prefix_operators > PAINT_MAX_NESTING)
    return paint_scan_mistake(parser, CODE_OVER_LIMIT, current_token(parser),
                              "nested too deeply: the limit is %d prefix operators in a row",
                              PAINT_MAX_NESTING);
  *node = paint_node_new(parser, PAINT_NODE_NEGATE, current_token(parser));
  return NEGATE;
}

int paint_scan_open(PaintParser *parser) {
  if (parser->open_count == PAINT_MAX_NESTING)
    return paint_scan_mistake(parser, CODE_OVER_LIMIT, current_token(parser),
                              "nested too deeply: the limit is %d brackets open at once", PAINT_MAX_NESTING);
  int token = (unsigned char)parser->source->text[parser->start];
  Surroundings holds = token == '{' ? AMONG_STATEMENTS : AMONG_ARGUMENTS;
  if (token == '(') {
    if (parser->previous == NAME && parser->previous_end == parser->start)
      token = CALL;
    else
      holds = IN_PARENTHESES;
  }
  parser->open[parser->open_count++] = holds;
  return token;
}

int paint_scan_close(PaintParser *parser) {
  if (parser->open_count) parser->open_count--;
  return parser->source->text[parser->start];
}

int paint_scan_stray(PaintParser *parser, Offset at) {
  const char *text = parser->source->text + at;
  int length = 1;
  while ((text[length] & 0xc0) == 0x80) length++;
  Location stray = {parser->source, at, (uint32_t)length};
  const char *instead = look_alike(text, parser->source->length - at);
  if (instead)
    return paint_scan_mistake(parser, CODE_SYNTAX_ERROR, stray,
                              "syntax error: unexpected `%.*s`; type `%s` instead", length, text, instead);
  if ((unsigned char)*text < ' ')
    return paint_scan_mistake(parser, CODE_SYNTAX_ERROR, stray, "syntax error: unexpected byte %#04x", *text);
  const char *hint = "";
  if (*text == ';') hint = "; nothing separates statements, and a route is written as in [C>R; L>R]";
  if (*text == '|') hint = "; a route's ports are L, R, U, D and C, as in [L>CR|R]";
  if (*text == '#') hint = "; a comment is written (* like this *)";
  return paint_scan_mistake(parser, CODE_SYNTAX_ERROR, stray, "syntax error: unexpected `%.*s`%s", length,
                            text, hint);
}

int paint_scan_end(PaintParser *parser) {
  parser->start = parser->end = parser->previous_end;
  return PAINT_YYEOF;
}
