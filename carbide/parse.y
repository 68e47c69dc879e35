/* Tungsten's grammar. A token's value is its span; syntax/tokens.c settles the contextual keywords. */
%require "3.6"
%define api.pure full
%define api.prefix {tungsten_grammar_}
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {TextSpan}
%define parse.error custom
%locations
%expect 0
%param {FileParser *parser}

%code requires {
#include "syntax/parser.h"
}

%code {
#include <math.h>
#include <string.h>

#define YYLLOC_DEFAULT(result, rhs, count) \
  ((result) = (TextSpan){(count) ? YYRHSLOC(rhs, 1).start : YYRHSLOC(rhs, 0).end, YYRHSLOC(rhs, count).end})
// The stack has room for every token, so that our own limits are the ones that speak.
#define YYMAXDEPTH (2 * MAX_TOKENS)

static int yylex(YYSTYPE *value, TextSpan *span, FileParser *parser) {
  const Token *token = parser_next_token(parser);
  *span = token->span;
  value->TOKEN_UPDATE = token->op;
  return parser->failed ? TOKEN_TUNGSTEN_GRAMMAR_error : token->kind;
}

static void yyerror(const TextSpan *span, FileParser *parser, const char *message) {
  parser_fail(parser, CODE_OVER_LIMIT, *span, "%s", message);
}
}

%token NAME "a name" NUMBER "a number" STRING "a string" ENDLESS "'∞'"
%token TYPE "a type" TYPE_NAME "a type's name" ROLE "'const' or the like" SUFFIX "a number's type"
%token INDEX "an index" SUM_INDEX "a range's name"
%token IF "'if'" ELSE "'else'" WHILE "'while'" FOREVER "'forever'" RETURN "'return'"
%token BREAK "'break'" CONTINUE "'continue'" RESET "'reset'" PARALLEL "'parallel'" MAIN "'main'"
%token FUNCTION "'function'" INLINE "'inline'" STRUCT "'struct'" UNION "'union'" LET "'let'"
%token IMPORT "'import'" DISPATCH "'dispatch'" PRAGMA "'#pragma'" ATTRIBUTES "'[['"
%token FORALL "'∀'" IN "'in'" SUM "'∑'" LEFT_ARROW "'<-'" RIGHT_ARROW "'->'"
%token SHIFT_LEFT "'<<'" SHIFT_RIGHT "'>>'" LESS_EQUAL "'<='" GREATER_EQUAL "'>='"
%token EQUAL "'=='" NOT_EQUAL "'!='" AND "'&&'" OR "'||'"
%token <AstOp> UPDATE "'<+-'"

%type <AstNode *> statement bare_statement block simple binding declaration specifiers type plain_type declarator initialized
%type <AstNode *> function result parameter dispatch dispatch_head handler loop range attribute attribute_name
%type <AstNode *> initializer value list element expression sum unary postfix primary number argument
%type <AstNodes> statements bindings declarators members generics generic_list parameters parameter_list handlers
%type <AstNodes> loops attributes attribute_list elements arguments argument_list
%type <AstOp> assignment prefix
%type <bool> record
%type <size_t> scope

%precedence THEN
%precedence ELSE
%right '?' ':'
%left OR
%left AND
%left '|'
%left '^'
%left '&'
%left EQUAL NOT_EQUAL
%left '<' '>' LESS_EQUAL GREATER_EQUAL
%left SHIFT_LEFT SHIFT_RIGHT
%left '+' '-'
%precedence SUM
%left '*' '/' '%'

%%

file: statements { parser->statements = $1; (void)yynerrs; };

/* ---- Statements */

statements:
  %empty               { $$ = (AstNodes){0}; }
| statements statement { $$ = parser_append(parser, $1, $2); }
;

scope: %empty { $$ = parser->names->declared.count; };

block: '{' scope statements '}' {
  $$ = parser_spanning(parser, parser_block(parser, AST_BLOCK, @1, $3), @$);
  parser_close_scope(parser, $2);
};

statement: bare_statement { $$ = parser_spanning(parser, $1, @$); };

bare_statement:
  block
| function
| dispatch
| simple ';'
| ';'                  { $$ = parser_node(parser, AST_BLOCK, @1); }
| IMPORT NAME ';'      { $$ = parser_import(parser, @2); }
| MAIN block           { $$ = parser_compound(parser, AST_MAIN, @1, $2); }
| PARALLEL block       { $$ = parser_block(parser, AST_PARALLEL, @1, $2->items); }
| attributes statement { $$ = $2; $$->attributes = parser_join(parser, $1, $2->attributes); }
| loop statement       { $$ = parser_compound(parser, AST_FOR, @1, $2); $$->left = $1; }
| WHILE '(' expression ')' statement { $$ = parser_compound(parser, AST_WHILE, @1, $5); $$->condition = $3; }
| IF '(' expression ')' statement %prec THEN     { $$ = parser_if(parser, @1, $3, $5, NULL); }
| IF '(' expression ')' statement ELSE statement { $$ = parser_if(parser, @1, $3, $5, $7); }
| FOREVER statement {
    $$ = $2;
    if ($2->kind == AST_DISPATCH) $$->is_forever = true;
    else $$ = parser_compound(parser, AST_FOREVER, @1, $2);
  }
| PRAGMA {
    $$ = parser_node(parser, AST_PRAGMA, @1);
    $$->left = ast_attribute(parser->unit->arena, $$->at, strstr(parser_text(parser, @1), "pragma") + strlen("pragma"));
  }
;

simple:
  declaration
| LET bindings           { $$ = parser_node(parser, AST_LET, @1); $$->items = $2; }
| unary assignment value { $$ = parser_node(parser, AST_ASSIGN, @$); $$->left = $1; $$->op = $2; $$->right = $3; }
| unary                  { $$ = parser_node(parser, AST_EVALUATE, @$); $$->left = $1; }
| RESET postfix          { $$ = parser_node(parser, AST_RESET, @$); $$->left = $2; }
| RETURN expression      { $$ = parser_node(parser, AST_RETURN, @$); $$->left = $2; }
| RETURN                 { $$ = parser_node(parser, AST_RETURN, @1); }
| BREAK                  { $$ = parser_node(parser, AST_BREAK, @1); }
| CONTINUE               { $$ = parser_node(parser, AST_CONTINUE, @1); }
;

becomes: '=' | LEFT_ARROW;
assignment: becomes { $$ = AST_OP_NONE; } | UPDATE;

bindings:
  binding              { $$ = parser_append(parser, (AstNodes){0}, $1); }
| bindings ',' binding { $$ = parser_append(parser, $1, $3); }
;

binding:
  range                   { $$ = $1; parser_declare(parser, $$->name, false); }
| NAME becomes expression {
    $$ = parser_spanning(parser, parser_named(parser, AST_VIEW, @1), @$);
    $$->right = $3;
    parser_declare(parser, $$->name, false);
  }
;

range: INDEX IN '[' expression ',' expression ')' {
  $$ = parser_spanning(parser, parser_named(parser, AST_RANGE, @1), @$);
  $$->left = $4;
  $$->right = $6;
};

loop:
  range
| FORALL range { $$ = $2; }
| FORALL NAME  { $$ = parser_named(parser, AST_NAME, @2); }
| SUM_INDEX    { $$ = parser_named(parser, AST_NAME, @1); }
;

loops:
  loop       { $$ = parser_append(parser, (AstNodes){0}, $1); }
| loops loop { $$ = parser_append(parser, $1, $2); }
;

attributes: ATTRIBUTES attribute_list ']' ']' { $$ = $2; };

attribute_list:
  attribute                    { $$ = parser_append(parser, (AstNodes){0}, $1); }
| attribute_list ',' attribute { $$ = parser_append(parser, $1, $3); }
;

attribute:
  attribute_name
| attribute_name '(' arguments ')'  { $$ = $1; $$->left = $3.count ? $3.items[0] : NULL; }
| attribute_name '=' expression     { $$ = $1; $$->left = $3; }
;

attribute_name:
  NAME          { $$ = parser_named(parser, AST_ATTRIBUTE, @1); }
| NAME '.' NAME {
    $$ = parser_node(parser, AST_ATTRIBUTE, @$);
    $$->name = arena_printf(parser->unit->arena, "%s.%s", parser_text(parser, @1), parser_text(parser, @3));
  }
;

/* ---- Declarations */

declaration:
  specifiers             { $$ = parser_declaration(parser, $1, (AstNodes){0}); }
| specifiers declarators { $$ = parser_declaration(parser, $1, $2); }
;

specifiers:
  type            { $$ = parser_node(parser, AST_DECLARATION, @1); parser_add_type(parser, $$, parser_spanning(parser, $1, @1)); }
| ROLE            { $$ = parser_node(parser, AST_DECLARATION, @1); parser_add_role(parser, $$, @1); }
| specifiers type { $$ = $1; parser_add_type(parser, $$, parser_spanning(parser, $2, @2)); }
| specifiers ROLE { $$ = $1; parser_add_role(parser, $$, @2); }
;

plain_type:
  TYPE      { $$ = parser_named(parser, AST_BUILTIN_TYPE, @1); }
| TYPE_NAME { $$ = parser_named(parser, AST_NAME, @1); }
;

type:
  plain_type
| record NAME                 { $$ = parser_named(parser, AST_TAG, @2); $$->is_union = $1; }
| record NAME '{' members '}' { $$ = parser_named(parser, AST_RECORD, @2); $$->is_union = $1; $$->items = $4; }
| record '{' members '}'      { $$ = parser_node(parser, AST_RECORD, @1); $$->is_union = $1; $$->items = $3; }
;

record: STRUCT { $$ = false; } | UNION { $$ = true; };

members:
  %empty                        { $$ = (AstNodes){0}; }
| members scope declaration ';' { $$ = parser_append(parser, $1, $3); parser_close_scope(parser, $2); }
;

declarators:
  initialized                 { $$ = parser_append(parser, (AstNodes){0}, parser_spanning(parser, $1, @1)); }
| declarators ',' initialized { $$ = parser_append(parser, $1, parser_spanning(parser, $3, @3)); }
;

initialized: declarator | declarator becomes initializer { $$ = $1; $$->right = $3; };

declarator:
  NAME                  { $$ = parser_named(parser, AST_DECLARATOR, @1); }
| declarator attributes { $$ = $1; $$->attributes = parser_join(parser, $$->attributes, $2); }
| declarator '[' ']'    { $$ = $1; $$->items = parser_append(parser, $$->items, parser_node(parser, AST_DIMENSION, (TextSpan){@2.start, @3.end})); }
| declarator '[' expression ']' {
    AstNode *dimension = parser_node(parser, AST_DIMENSION, (TextSpan){@2.start, @4.end});
    dimension->left = $3;
    $$ = $1;
    $$->items = parser_append(parser, $$->items, dimension);
  }
| declarator '[' NAME '=' expression ']' {
    AstNode *dimension = parser_named(parser, AST_DIMENSION, @3);
    dimension->left = $5;
    $$ = $1;
    $$->items = parser_append(parser, $$->items, dimension);
  }
| declarator NAME '(' expression ')' {
    AstNode *placement = parser_named(parser, AST_PLACEMENT, @2);
    placement->left = $4;
    $$ = $1;
    $$->extras = parser_append(parser, $$->extras, placement);
  }
;

initializer:
  value
| loops expression { $$ = parser_node(parser, AST_WALK, @$); $$->items = $1; $$->left = $2; }
;

value: expression | list;

list:
  '{' '}'              { $$ = parser_node(parser, AST_LIST, @$); }
| '{' elements '}'     { $$ = parser_node(parser, AST_LIST, @$); $$->items = $2; }
| '{' elements ',' '}' { $$ = parser_node(parser, AST_LIST, @$); $$->items = $2; }
;

elements:
  element              { $$ = parser_append(parser, (AstNodes){0}, $1); }
| elements ',' element { $$ = parser_append(parser, $1, $3); }
;

element: value | '.' NAME becomes value { $$ = parser_named(parser, AST_FIELD, @2); $$->left = $4; };

/* ---- Functions and handlers */

function:
  FUNCTION NAME scope generics '(' parameters ')' result block {
    $$ = parser_named(parser, AST_FUNCTION, @2);
    $$->extras = $4;
    $$->items = $6;
    $$->type = $8;
    $$->body = $9;
    parser_close_scope(parser, $3);
  }
| INLINE function { $$ = $2; $$->is_inline = true; }
;

generics: %empty { $$ = (AstNodes){0}; } | '<' generic_list '>' { $$ = $2; };

generic_list:
  NAME {
    $$ = parser_append(parser, (AstNodes){0}, parser_named(parser, AST_GENERIC, @1));
    parser_declare(parser, parser_text(parser, @1), true);
  }
| generic_list ',' NAME {
    $$ = parser_append(parser, $1, parser_named(parser, AST_GENERIC, @3));
    parser_declare(parser, parser_text(parser, @3), true);
  }
;

result:
  %empty                  { $$ = NULL; }
| RIGHT_ARROW plain_type  { $$ = $2; }
| RIGHT_ARROW record NAME { $$ = parser_named(parser, AST_TAG, @3); $$->is_union = $2; }
;

parameters: %empty { $$ = (AstNodes){0}; } | parameter_list;

parameter_list:
  parameter                    { $$ = parser_append(parser, (AstNodes){0}, $1); }
| parameter_list ',' parameter { $$ = parser_append(parser, $1, $3); }
;

parameter:
  specifiers declarator {
    $$ = parser_declaration(parser, $1, parser_append(parser, (AstNodes){0}, parser_spanning(parser, $2, @2)));
  }
| FUNCTION NAME {
    $$ = parser_node(parser, AST_DECLARATION, @1);
    $$->role = DECL_FUNCTION;
    parser_declaration(parser, $$, parser_append(parser, (AstNodes){0}, parser_named(parser, AST_DECLARATOR, @2)));
  }
;

dispatch: dispatch_head '(' expression ')' '{' handlers '}' { $$ = $1; $$->left = $3; $$->items = $6; };

dispatch_head:
  DISPATCH      { $$ = parser_node(parser, AST_DISPATCH, @1); }
| NAME DISPATCH { $$ = parser_named(parser, AST_DISPATCH, @1); }
;

handlers:
  %empty                      { $$ = (AstNodes){0}; }
| handlers ';'
| handlers handler            { $$ = parser_append(parser, $1, $2); }
| handlers attributes handler { $$ = parser_append(parser, $1, $3); $3->attributes = $2; }
;

handler: NAME '(' scope parameters ')' block {
  $$ = parser_spanning(parser, parser_named(parser, AST_HANDLER, @1), @$);
  $$->items = $4;
  $$->body = $6;
  parser_close_scope(parser, $3);
};

/* ---- Expressions */

expression:
  unary
| sum
| expression '+' expression           { $$ = parser_binary(parser, AST_OP_ADD, @2, $1, $3); }
| expression '-' expression           { $$ = parser_binary(parser, AST_OP_SUBTRACT, @2, $1, $3); }
| expression '*' expression           { $$ = parser_binary(parser, AST_OP_MULTIPLY, @2, $1, $3); }
| expression '/' expression           { $$ = parser_binary(parser, AST_OP_DIVIDE, @2, $1, $3); }
| expression '%' expression           { $$ = parser_binary(parser, AST_OP_REMAINDER, @2, $1, $3); }
| expression '&' expression           { $$ = parser_binary(parser, AST_OP_BIT_AND, @2, $1, $3); }
| expression '|' expression           { $$ = parser_binary(parser, AST_OP_BIT_OR, @2, $1, $3); }
| expression '^' expression           { $$ = parser_binary(parser, AST_OP_BIT_XOR, @2, $1, $3); }
| expression SHIFT_LEFT expression    { $$ = parser_binary(parser, AST_OP_SHIFT_LEFT, @2, $1, $3); }
| expression SHIFT_RIGHT expression   { $$ = parser_binary(parser, AST_OP_SHIFT_RIGHT, @2, $1, $3); }
| expression EQUAL expression         { $$ = parser_binary(parser, AST_OP_EQUAL, @2, $1, $3); }
| expression NOT_EQUAL expression     { $$ = parser_binary(parser, AST_OP_NOT_EQUAL, @2, $1, $3); }
| expression '<' expression           { $$ = parser_binary(parser, AST_OP_LESS, @2, $1, $3); }
| expression LESS_EQUAL expression    { $$ = parser_binary(parser, AST_OP_LESS_EQUAL, @2, $1, $3); }
| expression '>' expression           { $$ = parser_binary(parser, AST_OP_GREATER, @2, $1, $3); }
| expression GREATER_EQUAL expression { $$ = parser_binary(parser, AST_OP_GREATER_EQUAL, @2, $1, $3); }
| expression AND expression           { $$ = parser_binary(parser, AST_OP_AND, @2, $1, $3); }
| expression OR expression            { $$ = parser_binary(parser, AST_OP_OR, @2, $1, $3); }
| expression '?' expression ':' expression {
    $$ = parser_expression(parser, AST_CHOICE, @2, $3, $5);
    $$->condition = $1;
    parser_measured(parser, $$);
  }
;

/* A sum reaches over a product, so it is no `unary`, though a prefix may stand before it. */
sum:
  SUM expression         { $$ = parser_expression(parser, AST_SUM, @$, $2, NULL); }
| SUM loops expression   { $$ = parser_expression(parser, AST_SUM, @$, $3, NULL); $$->items = $2; }
| prefix sum             { $$ = parser_unary(parser, $1, @$, $2); }
| '(' plain_type ')' sum { $$ = parser_expression(parser, AST_CAST, @$, $4, NULL); $$->type = $2; }
;

unary:
  postfix
| prefix unary             { $$ = parser_unary(parser, $1, @$, $2); }
| '(' plain_type ')' unary { $$ = parser_expression(parser, AST_CAST, @$, $4, NULL); $$->type = $2; }
| TYPE ':' postfix {
    $$ = parser_expression(parser, AST_TAGGED, @$, $3, NULL);
    $$->type = parser_named(parser, AST_BUILTIN_TYPE, @1);
  }
;

prefix:
  '+' { $$ = AST_OP_ADD; }
| '-' { $$ = AST_OP_SUBTRACT; }
| '!' { $$ = AST_OP_NOT; }
| '~' { $$ = AST_OP_COMPLEMENT; }
| '&' { $$ = AST_OP_ADDRESS; }
;

postfix:
  primary
| postfix '[' expression ']' { $$ = parser_expression(parser, AST_INDEX, @$, $1, $3); }
| postfix '[' ']'            { $$ = parser_expression(parser, AST_NEXT, @$, $1, NULL); }
| postfix '.' NAME {
    $$ = parser_spanning(parser, parser_expression(parser, AST_MEMBER, @$, $1, NULL), @3);
    $$->name = parser_text(parser, @3);
  }
| postfix '(' arguments ')' {
    $$ = parser_expression(parser, AST_CALL, @$, $1, NULL);
    $$->items = $3;
    parser_measured(parser, $$);
  }
;

primary:
  number
| number SUFFIX plain_type { $$ = $1; $$->type = $3; $$->at = parser_at(parser, @$); }
| NAME                     { $$ = parser_named(parser, AST_NAME, @1); }
| STRING                   { $$ = parser_string(parser, @1); }
| '(' expression ')'       { $$ = $2; }
;

number:
  NUMBER   { $$ = parser_number(parser, @1); }
| ENDLESS { $$ = parser_node(parser, AST_FLOAT, @1); $$->real = HUGE_VAL; }
;

arguments: %empty { $$ = (AstNodes){0}; } | argument_list;

argument_list:
  argument                   { $$ = parser_append(parser, (AstNodes){0}, $1); }
| argument_list ',' argument { $$ = parser_append(parser, $1, $3); }
;

argument: value | TYPE { $$ = parser_named(parser, AST_BUILTIN_TYPE, @1); };

%%

#include "base/grammar_tables.h"

const Grammar TUNGSTEN_GRAMMAR = {
    GRAMMAR_TABLES, (const int[]){';', ')', ']', '}', TOKEN_NAME, ',', '(', '{', '[', '+', '=', ':', TOKEN_TYPE, TOKEN_FUNCTION, TOKEN_DISPATCH, 0}};

static int yyreport_syntax_error(const yypcontext_t *context, FileParser *parser) {
  yysymbol_kind_t kinds[YYNTOKENS];
  const char *names[YYNTOKENS];
  int count = yypcontext_expected_tokens(context, kinds, YYNTOKENS);
  for (int i = 0; i < count; i++) names[i] = yysymbol_name(kinds[i]);
  parser_syntax_error(parser, names, count > 0 ? (size_t)count : 0);
  return 0;
}
