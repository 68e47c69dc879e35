/* The tokens of a listing. */
%option reentrant bison-bridge bison-locations prefix="asm_" extra-type="AsmParser *"
%option noyywrap nounput noinput nodefault never-interactive 8bit

%top{
#include "base/scanner.h"
#include "base/text.h"
#include "isa/text.h"
#include "parse.h"

#define YYSTYPE ASM_STYPE
#define YYLTYPE ASM_LTYPE
}

%{
#define YY_USER_ACTION                                                               \
  *yylloc = (Location){yyextra->listing->source, yyextra->offset, (uint32_t)yyleng}; \
  yyextra->offset += (uint32_t)yyleng;
%}

EXPONENT  [eE][+-]?[0-9]+
FLOAT     [0-9]+"."[0-9]*{EXPONENT}?|[0-9]+{EXPONENT}
OPEN_TEXT \"([^"\\\n]|\\.)*

%%

[ \t\n\f\v]+
"//@".*       { if (!asm_scan_mark(yyextra, yytext + 3, (size_t)yyleng - 3, *yylloc)) return ASM_error; }
"//#"(cue|scope)" ".* {
  bool is_cue = yytext[3] == 'c';
  yyless((int)strcspn(yytext, " "));
  yylloc->length = (uint32_t)yyleng;
  yyextra->offset = location_end(*yylloc).offset;
  yylval->statement = ARENA_NEW(yyextra->arena, Statement);
  *yylval->statement =
      (Statement){is_cue ? STATEMENT_CUE : STATEMENT_SCOPE, .keyword = is_cue ? "cue" : "scope", .at = *yylloc};
  return is_cue ? TOKEN_CUE : TOKEN_SCOPE;
}
"//".*

{FLOAT} {
  yylval->value = (AsmValue){.at = *yylloc, .name = arena_strdup(yyextra->arena, yytext), .is_float = true};
  return TOKEN_FLOAT;
}
[0-9][0-9A-Za-z_]* return asm_scan_integer(yyextra, yylval, yytext, *yylloc);

[A-Za-z_\x80-\xff][A-Za-z0-9_.'\x80-\xff]* {
  size_t length = isa_name_length(yytext, (size_t)yyleng);
  if (length == 0) return asm_scan_stray(yyextra, *yylloc);
  yyless((int)length);
  yylloc->length = (uint32_t)length;
  yyextra->offset = location_end(*yylloc).offset;
  return asm_scan_word(yyextra, yylval, yytext, length, *yylloc);
}

{OPEN_TEXT}\" return asm_scan_string(yyextra, yylval, yytext, (size_t)yyleng, *yylloc);
{OPEN_TEXT} {
  say_error(yyextra->diagnostics, CODE_UNTERMINATED, *yylloc,
            "unterminated string: close it with \" on the same line");
  return ASM_error;
}

[][(){};:,.=+*!?-] return yytext[0];
.             return asm_scan_stray(yyextra, *yylloc);
<<EOF>>       { *yylloc = yyextra->previous_at; return ASM_EOF; }
