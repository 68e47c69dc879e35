// For the last part of a bison file: the functions of a Grammar (repair.h), which read that parser's tables
// as yyparse does. With them, tokens can be tried from any state, and no action runs.
#pragma once

static int grammar_action(int state, int kind) {
  int symbol = YYTRANSLATE(kind), row = yypact[state], place = row + symbol;
  if (yypact_value_is_default(row) || place < 0 || place > YYLAST || yycheck[place] != symbol)
    return -yydefact[state];
  return yytable_value_is_error(yytable[place]) ? 0 : yytable[place];
}

static int grammar_rule_length(int rule) {
  return yyr2[rule];
}

static int grammar_state_after(int state, int rule) {
  int symbol = yyr1[rule] - YYNTOKENS, place = yypgoto[symbol] + state;
  return place >= 0 && place <= YYLAST && yycheck[place] == state ? yytable[place] : yydefgoto[symbol];
}

#define GRAMMAR_TABLES grammar_action, grammar_rule_length, grammar_state_after
