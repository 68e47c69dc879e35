/* Paint's scanner. A call's `(`, a prefix `-` and a whole route are tokens of their own. */
%option reentrant bison-bridge noyywrap nounput noinput nodefault never-interactive 8bit
%option prefix="paint_yy" extra-type="struct PaintParser *"

%{
#include "base/scanner.h"
#include "parse.h"

#define YYSTYPE PAINT_YYSTYPE
#define YY_DECL int paint_scan(YYSTYPE *yylval_param, yyscan_t yyscanner)
#define YY_USER_ACTION                                                                                       \
  yyextra->start = yyextra->end;                                                                             \
  yyextra->end += (Offset)yyleng;
#define NODE (&yylval->node)
#define UNTERMINATED(at, what) paint_parser_error(yyextra, CODE_UNTERMINATED, at, "unterminated " what)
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
  <<EOF>>      return UNTERMINATED(yyextra->comment_start, "comment: it needs a `*)`");
}

"let"     { paint_scan_word(yyextra, NODE, PAINT_NODE_NAME, 0); return LET; }
"define"  { paint_scan_word(yyextra, NODE, PAINT_NODE_NAME, 0); return DEFINE; }
"include" { paint_scan_word(yyextra, NODE, PAINT_NODE_NAME, 0); return INCLUDE; }

{word}("."{word})*         return paint_scan_word(yyextra, NODE, PAINT_NODE_NAME, 0);
"@"{word}                  return paint_scan_word(yyextra, NODE, PAINT_NODE_PLACEHOLDER, 1);
"'"({letter}|[-0-9./])+    return paint_scan_word(yyextra, NODE, PAINT_NODE_STRING, 1);
\"([^"\\\n]|\\.)*\"        return paint_scan_string(yyextra, NODE);
\"                         return UNTERMINATED(current_token(yyextra), "string: it needs a `\"` on its line");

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

const PaintNode *paint_parse(Paint *paint, const Source *source) {
  PaintParser parser = {.paint = paint, .source = source};
  yyscan_t scanner;
  if (yylex_init_extra(&parser, &scanner)) out_of_memory(0);
  yy_scan_bytes(source->text, (int)source->length, scanner);
  bool parsed = paint_yyparse(scanner, &parser) == 0;
  yylex_destroy(scanner);
  return parsed && !parser.failed ? parser.file : NULL;
}
