/* Paint's scanner. A call's `(`, a prefix `-` and a whole route are tokens of their own. */
%option reentrant bison-bridge noyywrap nounput noinput nodefault never-interactive 8bit
%option prefix="paint_yy" extra-type="struct Parser *"

%{
#include "parse.h"

#define YYSTYPE PAINT_YYSTYPE
#define YY_DECL int paint_scan(YYSTYPE *yylval_param, yyscan_t yyscanner)
#define YY_USER_ACTION                                                                                       \
  yyextra->start = yyextra->end;                                                                             \
  yyextra->end += (Offset)yyleng;
#define NODE (&yylval->node)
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
  yyextra->comment_start = yyextra->start;
  yyextra->comment_depth = 1;
  BEGIN(COMMENT);
}
<COMMENT>{
  "(*" {
    yyextra->comment_depth++;
    parser_extension(yyextra, yyextra->start, "a comment within a comment");
  }
  "*)"         if (--yyextra->comment_depth == 0) BEGIN(INITIAL);
  [^(*]+|[(*]  ;
  <<EOF>>      return parser_error(yyextra, yyextra->comment_start, "unterminated comment: it needs a `*)`");
}

"let"     { scan_word(yyextra, NODE, NODE_NAME, 0); return LET; }
"define"  { scan_word(yyextra, NODE, NODE_NAME, 0); return DEFINE; }
"include" { scan_word(yyextra, NODE, NODE_NAME, 0); return INCLUDE; }

{word}("."{word})*         return scan_word(yyextra, NODE, NODE_NAME, 0);
"@"{word}                  return scan_word(yyextra, NODE, NODE_PLACEHOLDER, 1);
"'"({letter}|[-0-9./])+    return scan_word(yyextra, NODE, NODE_STRING, 1);
\"([^"\\\n]|\\.)*\"        return scan_string(yyextra, NODE);
\"                         return parser_error(yyextra, yyextra->start, "unterminated string: it needs a `\"` on its line");

{digits}|0[xX][0-9A-Fa-f]+                                       return scan_integer(yyextra, NODE);
({digits}"."[0-9]*|"."{digits}){exponent}?|{digits}{exponent}    return scan_float(yyextra, NODE);

"["{gap}{position}("*"{gap})?((";"|"ring"|"pop")[^\[\]]*)?"]"    return scan_route(yyextra, NODE);

"+"   return scan_operator(yyextra, NODE, OPERATOR_ADD);
"-"   return scan_minus(yyextra, NODE);
"*"   return scan_operator(yyextra, NODE, OPERATOR_MULTIPLY);
"/"   return scan_operator(yyextra, NODE, OPERATOR_DIVIDE);
"//"  return scan_operator(yyextra, NODE, OPERATOR_FLOOR_DIVIDE);
"%"   return scan_operator(yyextra, NODE, OPERATOR_REMAINDER);
"=="  return scan_operator(yyextra, NODE, OPERATOR_EQUAL);
"!="  return scan_operator(yyextra, NODE, OPERATOR_NOT_EQUAL);
"<"   return scan_operator(yyextra, NODE, OPERATOR_LESS);
"<="  return scan_operator(yyextra, NODE, OPERATOR_LESS_EQUAL);
">"   return scan_operator(yyextra, NODE, OPERATOR_GREATER);
">="  return scan_operator(yyextra, NODE, OPERATOR_GREATER_EQUAL);

[(\[{]  return scan_open(yyextra);
[)\]}]  return scan_close(yyextra);
[:=,]   return yytext[0];
.       return scan_stray(yyextra, yyextra->start);
<<EOF>> return scan_end(yyextra);

%%

const Node *paint_parse(Paint *paint, const Source *source) {
  Parser parser = {.paint = paint, .source = source};
  yyscan_t scanner;
  if (yylex_init_extra(&parser, &scanner)) {
    diag_file_error(paint->diagnostics, source->path, "out of host memory");
    return NULL;
  }
  yy_scan_bytes(source->text, (int)source->length, scanner);
  bool parsed = paint_yyparse(scanner, &parser) == 0;
  yylex_destroy(scanner);
  return parsed && !parser.failed ? parser.file : NULL;
}
