/* The grammar of a listing. docs/assembly.md describes it. */
%require "3.6"
%define api.pure full
%define api.prefix {asm_}
%define api.location.type {Location}
%define parse.error detailed
%define parse.lac full
%locations
%expect 0
%param {AsmParser *parser}

%code requires {
#include "scan.h"
}

%code {
#include "lex.h"

#define YYLLOC_DEFAULT(current, parts, count) ((current) = YYRHSLOC(parts, (count) ? 1 : 0))
#define PUSHED(result, list, ...) do { result = list; VEC_PUSH(parser->arena, result, __VA_ARGS__); } while (0)
#undef yylex
#define yylex next_token

static int next_token(ASM_STYPE *value, Location *at, AsmParser *parser);
static void asm_error(const Location *at, AsmParser *parser, const char *message);
static bool add_term(AsmParser *parser, AsmValue *sum, AsmValue term, bool negative);
static AsmAttribute attribute_of(AsmParser *parser, AsmValue name, AsmValue value);
static Location marked_brace(const AsmParser *parser, Location opening, Location closing);
}

%union {
  AsmValue value;
  AsmValues values;
  AsmAttribute attribute;
  AsmAttributes attributes;
  Statement *statement;
  Statements statements;
}

%token <value> TOKEN_WORD "name" TOKEN_STRING "string" TOKEN_INTEGER "number" TOKEN_FLOAT "float"
%token <value> TOKEN_REGISTER "register"
%token <statement> TOKEN_NAMED "kernel, queue or region" TOKEN_UNNAMED "fabric or patch"
%token <statement> TOKEN_VARIABLE "variable" TOKEN_DESCRIPTOR "descriptor" TOKEN_BLOCK "task or function"
%token <statement> TOKEN_ROUTES "routes" TOKEN_ROUTE "route" TOKEN_BLOB "blob" TOKEN_ATTACHMENT "attachment"
%token <statement> TOKEN_MNEMONIC "instruction" TOKEN_BARE "nop or exit" TOKEN_PROBE "print or assert"
%token <statement> TOKEN_WORDS "words" TOKEN_CUE "cue" TOKEN_SCOPE "scope"

%type <value> name term sum value word
%type <values> values words word_list initializer terms
%type <attribute> attribute field probe_value
%type <attributes> attributes dimensions fields field_list probe_values probe_value_list
%type <statement> declaration statement item instruction unguarded operation cue
%type <statements> items instructions routes cues

%%

listing
  : %empty
  | listing declaration { VEC_PUSH(parser->arena, parser->listing->statements, $2); }
  ;

declaration
  : statement ';' { $$ = $1; $$->last = @2; }
  | TOKEN_BLOCK name attributes '{' items '}' {
      $$ = $1; $$->name = $2; $$->attributes = $3; $$->body = $5;
      $$->last = marked_brace(parser, @4, @6);
    }
  | TOKEN_ROUTES '{' routes '}' { $$ = $1; $$->body = $3; }
  ;

statement
  : TOKEN_NAMED name attributes { $$ = $1; $$->name = $2; $$->attributes = $3; }
  | TOKEN_UNNAMED attributes    { $$ = $1; $$->attributes = $2; }
  | TOKEN_VARIABLE attribute name dimensions attributes initializer
    { $$ = $1; $$->type = $2; $$->name = $3; $$->parts = $4; $$->attributes = $5; $$->values = $6; }
  | TOKEN_DESCRIPTOR name attributes '=' '{' fields '}'
    { $$ = $1; $$->name = $2; $$->attributes = $3; $$->parts = $6; }
  | TOKEN_BLOB name name attributes initializer
    { $$ = $1; $$->region = $2; $$->name = $3; $$->attributes = $4; $$->values = $5; }
  | TOKEN_ATTACHMENT name initializer { $$ = $1; $$->name = $2; $$->values = $3; }
  | TOKEN_SCOPE TOKEN_WORD term attributes { $$ = $1; $$->region = $2; $$->name = $3; $$->attributes = $4; }
  ;

routes
  : %empty                            { $$ = (Statements){0}; }
  | routes TOKEN_ROUTE attributes ';' { $2->attributes = $3; PUSHED($$, $1, $2); }
  ;

dimensions
  : %empty                            { $$ = (AsmAttributes){0}; }
  | dimensions '[' name '=' value ']' { PUSHED($$, $1, attribute_of(parser, $3, $5)); }
  ;

initializer
  : %empty            { $$ = (AsmValues){0}; }
  | '=' '{' words '}' { $$ = $3; }
  ;

words: %empty { $$ = (AsmValues){0}; } | word_list | word_list ',' { $$ = $1; } ;

word_list
  : word               { PUSHED($$, (AsmValues){0}, $1); }
  | word_list ',' word { PUSHED($$, $1, $3); }
  ;

word
  : value                   { $$ = $1; $$.repeat = 1; }
  | value '*' TOKEN_INTEGER { $$ = $1; $$.repeat = (uint32_t)$3.number; }
  ;

fields: %empty { $$ = (AsmAttributes){0}; } | field_list | field_list ',' { $$ = $1; } ;

field_list
  : field                { PUSHED($$, (AsmAttributes){0}, $1); }
  | field_list ',' field { PUSHED($$, $1, $3); }
  ;

field
  : '.' TOKEN_WORD           { $$ = (AsmAttribute){.at = @2, .name = $2.name}; }
  | '.' TOKEN_WORD '=' value { $$ = attribute_of(parser, $2, $4); }
  ;

items
  : %empty     { $$ = (Statements){0}; }
  | items item { PUSHED($$, $1, $2); }
  ;

item
  : instruction
  | cues instruction { $$ = $2; $$->cues = $1; }
  | name ':'
    { $$ = ARENA_NEW(parser->arena, Statement); *$$ = (Statement){STATEMENT_LABEL, .at = @1, .name = $1}; }
  | TOKEN_WORDS '=' '{' words '}' ';' { $$ = $1; $$->values = $4; $$->last = @6; }
  | TOKEN_PROBE attributes TOKEN_STRING '(' probe_values ')' '{' instructions '}'
    { $$ = $1; $$->attributes = $2; $$->name = $3; $$->parts = $5; $$->body = $8; $$->last = @9; }
  ;

cues
  : cue      { PUSHED($$, (Statements){0}, $1); }
  | cues cue { PUSHED($$, $1, $2); }
  ;

cue
  : TOKEN_CUE TOKEN_WORD attributes TOKEN_STRING '(' terms ')' ';'
    { $$ = $1; $$->region = $2; $$->attributes = $3; $$->name = $4; $$->values = $6; $$->last = @8; }
  ;

terms: %empty { $$ = (AsmValues){0}; } | values ;

probe_values: %empty { $$ = (AsmAttributes){0}; } | probe_value_list ;

probe_value_list
  : probe_value                      { PUSHED($$, (AsmAttributes){0}, $1); }
  | probe_value_list ',' probe_value { PUSHED($$, $1, $3); }
  ;

probe_value: TOKEN_WORD value { $$ = attribute_of(parser, $1, $2); } ;

instructions
  : %empty                   { $$ = (Statements){0}; }
  | instructions instruction { PUSHED($$, $1, $2); }
  ;

instruction
  : unguarded
  | TOKEN_REGISTER '?' unguarded     { $$ = $3; $$->guard = $1; }
  | '!' TOKEN_REGISTER '?' unguarded { $$ = $4; $$->guard = $2; $$->negated = true; }
  ;

unguarded: operation attributes ';' { $$ = $1; $$->attributes = $2; $$->last = @3; } ;

operation
  : TOKEN_BARE
  | TOKEN_MNEMONIC values { $$ = $1; $$->values = $2; }
  | TOKEN_MNEMONIC value '=' values {
      $$ = $1;
      $$->has_destination = true;
      VEC_PUSH(parser->arena, $$->values, $2);
      VEC_EACH (source, $4) VEC_PUSH(parser->arena, $$->values, *source);
    }
  ;

attributes
  : %empty               { $$ = (AsmAttributes){0}; }
  | attributes attribute { PUSHED($$, $1, $2); }
  ;

attribute
  : TOKEN_WORD                { $$ = (AsmAttribute){.at = @1, .name = $1.name}; }
  | TOKEN_WORD '(' values ')' { $$ = (AsmAttribute){@1, $1.name, $3}; }
  ;

values
  : value            { PUSHED($$, (AsmValues){0}, $1); }
  | values ',' value { PUSHED($$, $1, $3); }
  ;

value
  : sum
  | '[' sum ']'     { $$ = $2; $$.at = @1; $$.bracketed = true; }
  | TOKEN_FLOAT
  | '-' TOKEN_FLOAT { $$ = $2; $$.at = @1; $$.name = arena_printf(parser->arena, "-%s", $2.name); }
  ;

sum
  : term
  | '-' term {
      $$ = (AsmValue){.at = @1, .is_decimal = $2.is_decimal};
      if (!add_term(parser, &$$, $2, true)) YYABORT;
    }
  | sum '+' term { $$ = $1; if (!add_term(parser, &$$, $3, false)) YYABORT; }
  | sum '-' term { $$ = $1; if (!add_term(parser, &$$, $3, true)) YYABORT; }
  ;

term: TOKEN_INTEGER | TOKEN_REGISTER | name ;

name: TOKEN_WORD | TOKEN_STRING ;

%%

static int next_token(ASM_STYPE *value, Location *at, AsmParser *parser) {
  int token = asm_lex(value, at, parser->scanner);
  bool opens_list = token == '{' && parser->previous_token == '=';
  parser->statement_start = token > 0 && token < 128 && strchr(";{}:?", token) && !opens_list;
  parser->previous_token = token;
  parser->previous_at = *at;
  return token;
}

static void asm_error(const Location *at, AsmParser *parser, const char *message) {
  say_error(parser->diagnostics, CODE_SYNTAX_ERROR, *at, "%s", message);
}

static bool add_term(AsmParser *parser, AsmValue *sum, AsmValue term, bool negative) {
  if (term.has_number) {
    sum->number += negative ? -term.number : term.number;
    sum->has_number = true;
  } else if (negative || (term.name ? sum->name != NULL : sum->letter != 0)) {
    say_error(parser->diagnostics, CODE_BAD_ADDRESS, term.at,
              "bad address: a sum may add one name and one register, and subtract neither");
    return false;
  } else if (term.name) {
    sum->name = term.name;
  } else {
    sum->letter = term.letter;
    sum->register_number = term.register_number;
  }
  return true;
}

static AsmAttribute attribute_of(AsmParser *parser, AsmValue name, AsmValue value) {
  return (AsmAttribute){name.at, name.name, {arena_copy(parser->arena, &value, sizeof value), 1, 1}};
}

// A block's mark may follow either brace. The scanner has passed the first, but perhaps not the second.
static Location marked_brace(const AsmParser *parser, Location opening, Location closing) {
  return table_get(&parser->listing->marks, &opening.offset, sizeof opening.offset) ? opening : closing;
}

bool listing_parse(Listing *listing, Arena *arena, Diagnostics *diagnostics, const Source *source) {
  *listing = (Listing){.source = source};
  AsmParser parser = {arena, diagnostics, listing, .previous_at = {.source = source}, .statement_start = true};
  for (const OpInfo *info = isa_ops; info < isa_ops + OPCODE_COUNT; info++)
    table_set(arena, &parser.mnemonics, info->mnemonic, (void *)info);
  if (asm_lex_init_extra(&parser, &parser.scanner) != 0) out_of_memory(0);
  asm__scan_bytes(source->text, (int)source->length, parser.scanner);
  bool ok = asm_parse(&parser) == 0;
  asm_lex_destroy(parser.scanner);
  return ok;
}
