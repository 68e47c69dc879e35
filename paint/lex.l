/* Paint's scanner. A call's `(`, a prefix `-` and a whole route are tokens of their own. */
%option reentrant bison-bridge noyywrap nounput noinput nodefault never-interactive 8bit
%option prefix="paint_yy" extra-type="struct PaintParser *"

%{
#include "base/scanner.h"
#include "parse.h"

#define YYSTYPE PAINT_YYSTYPE
#define YY_DECL static int paint_scan(YYSTYPE *yylval_param, yyscan_t yyscanner)
#define YY_USER_ACTION                                                                                       \
  yyextra->start = yyextra->end;                                                                             \
  yyextra->end += (Offset)yyleng;
#define NODE (&yylval->node)
#define UNTERMINATED(at, what) paint_scan_mistake(yyextra, CODE_UNTERMINATED, at, "unterminated " what)
%}

%x COMMENT

blank    [ \t\r\n\f\v]
gap      {blank}*
letter   [A-Za-z_\x80-\xff]
word     {letter}({letter}|[0-9])*
digits   [0-9]+
exponent [eE][-+]?{digits}
ports    [LRUDC]+
edge     {ports}{gap}"|"{gap}
 /* An X needs a port on each side, so that `[DX]` stays a list of one name. */
position {edge}?({ports}?{gap}">"{gap}{ports}?|{ports}X{ports}){gap}("|"{gap}{ports}{gap})?

%%

{blank}+ ;

"(*" {
  yyextra->comment_start = current_token(yyextra);
  yyextra->comment_depth = 1;
  BEGIN(COMMENT);
}
<COMMENT>{
  "(*" {
    yyextra->comment_depth++;
    paint_parser_extension(yyextra, current_token(yyextra), "a comment within a comment");
  }
  "*)"         if (--yyextra->comment_depth == 0) BEGIN(INITIAL);
  [^(*]+|[(*]  ;
  <<EOF>> {
    UNTERMINATED(yyextra->comment_start, "comment: it needs a `*)`");
    return paint_scan_end(yyextra);
  }
}

"let"     { paint_scan_word(yyextra, NODE, PAINT_NODE_NAME, 0); return LET; }
"define"  { paint_scan_word(yyextra, NODE, PAINT_NODE_NAME, 0); return DEFINE; }
"include" { paint_scan_word(yyextra, NODE, PAINT_NODE_NAME, 0); return INCLUDE; }

{word}("."{word})*         return paint_scan_word(yyextra, NODE, PAINT_NODE_NAME, 0);
"@"{word}                  return paint_scan_word(yyextra, NODE, PAINT_NODE_PLACEHOLDER, 1);
"'"({letter}|[-0-9./])+    return paint_scan_word(yyextra, NODE, PAINT_NODE_STRING, 1);
\"([^"\\\n]|\\.)*\"        return paint_scan_string(yyextra, NODE);
\"([^"\\\n]|\\.)*          return UNTERMINATED(((Location){yyextra->source, yyextra->start, 1}), "string: it needs a `\"` on its line");

{digits}|0[xX][0-9A-Fa-f]+                                       return paint_scan_integer(yyextra, NODE);
({digits}"."[0-9]*|"."{digits}){exponent}?|{digits}{exponent}    return paint_scan_float(yyextra, NODE);

"["{gap}{position}("*"{gap})?((";"|"ring"|"pop")[^\[\]]*)?"]"    return paint_scan_route(yyextra, NODE);

"+"   return paint_scan_operator(yyextra, NODE, PAINT_ADD);
"-"   return paint_scan_minus(yyextra, NODE);
"*"   return paint_scan_operator(yyextra, NODE, PAINT_MULTIPLY);
"/"   return paint_scan_operator(yyextra, NODE, PAINT_DIVIDE);
"//"  return paint_scan_operator(yyextra, NODE, PAINT_FLOOR_DIVIDE);
"%"   return paint_scan_operator(yyextra, NODE, PAINT_REMAINDER);
"=="  return paint_scan_operator(yyextra, NODE, PAINT_EQUAL);
"!="  return paint_scan_operator(yyextra, NODE, PAINT_NOT_EQUAL);
"<"   return paint_scan_operator(yyextra, NODE, PAINT_LESS);
"<="  return paint_scan_operator(yyextra, NODE, PAINT_LESS_EQUAL);
">"   return paint_scan_operator(yyextra, NODE, PAINT_GREATER);
">="  return paint_scan_operator(yyextra, NODE, PAINT_GREATER_EQUAL);

[(\[{]  return paint_scan_open(yyextra);
[)\]}]  return paint_scan_close(yyextra);
[:=,]   return yytext[0];
.       return paint_scan_stray(yyextra, yyextra->start);
<<EOF>> return paint_scan_end(yyextra);

%%

// A file that is no program at all ends at its last mistake, so that it does not fill the memory with them.
enum { MAX_MISTAKES = 1 << 16 };

void paint_scan_tokens(PaintParser *parser) {
  yyscan_t scanner;
  if (yylex_init_extra(parser, &scanner)) out_of_memory(0);
  yy_scan_bytes(parser->source->text, (int)parser->source->length, scanner);
  int mistakes = 0;
  do {
    YYSTYPE value = {0};
    if (mistakes < MAX_MISTAKES) parser->mistake = NULL;
    parser->previous = mistakes < MAX_MISTAKES ? paint_scan(&value, scanner) : PAINT_YYEOF;
    parser->previous_end = parser->end;
    mistakes += parser->mistake != NULL;
    VEC_PUSH(parser->paint->arena, parser->tokens,
             (PaintToken){parser->previous, current_token(parser), value.node, parser->mistake});
  } while (parser->previous != PAINT_YYEOF);
  yylex_destroy(scanner);
}
