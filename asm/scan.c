// Words, numbers, strings and source marks.
#include "scan.h"

#include "isa/text.h"
#include "parse.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct Keyword {
  const char *word;
  int token;
  StatementKind kind;
} Keyword;

static const Keyword keywords[] = {
    {"kernel", TOKEN_NAMED, STATEMENT_KERNEL},
    {"variable", TOKEN_VARIABLE, STATEMENT_VARIABLE},
    {"local", TOKEN_VARIABLE, STATEMENT_VARIABLE},
    {"queue", TOKEN_NAMED, STATEMENT_QUEUE},
    {"vector", TOKEN_DESCRIPTOR, STATEMENT_DESCRIPTOR},
    {"cursor", TOKEN_DESCRIPTOR, STATEMENT_DESCRIPTOR},
    {"fifo", TOKEN_DESCRIPTOR, STATEMENT_DESCRIPTOR},
    {"recv", TOKEN_DESCRIPTOR, STATEMENT_DESCRIPTOR},
    {"send", TOKEN_DESCRIPTOR, STATEMENT_DESCRIPTOR},
    {"task", TOKEN_BLOCK, STATEMENT_BLOCK},
    {"function", TOKEN_BLOCK, STATEMENT_BLOCK},
    {"aside", TOKEN_BLOCK, STATEMENT_ASIDE},
    {"words", TOKEN_WORDS, STATEMENT_WORDS},
    {"print", TOKEN_PROBE, STATEMENT_PROBE},
    {"assert", TOKEN_PROBE, STATEMENT_PROBE},
    {"probe", TOKEN_PROBE, STATEMENT_PROBE},
    {"fabric", TOKEN_UNNAMED, STATEMENT_FABRIC},
    {"region", TOKEN_NAMED, STATEMENT_REGION},
    {"routes", TOKEN_ROUTES, STATEMENT_ROUTES},
    {"route", TOKEN_ROUTE, STATEMENT_ROUTE},
    {"patch", TOKEN_UNNAMED, STATEMENT_PATCH},
    {"blob", TOKEN_BLOB, STATEMENT_BLOB},
    {"attachment", TOKEN_ATTACHMENT, STATEMENT_ATTACHMENT},
};

static int unknown_keyword(AsmParser *parser, const char *word, Location at) {
  Nearest nearest = {.word = word};
  for (size_t i = 0; i < COUNT_OF(keywords); i++) nearest_offer(&nearest, keywords[i].word);
  for (size_t i = 0; i < OPCODE_COUNT; i++) nearest_offer(&nearest, isa_ops[i].mnemonic);
  const char *hint = nearest.best ? arena_printf(parser->arena, "did you mean '%s'?", nearest.best)
                                  : "`asm instructions` lists the instructions";
  say_error(parser->diagnostics, CODE_UNKNOWN_INSTRUCTION, at, "unknown instruction or declaration '%s'; %s",
            word, hint);
  return ASM_error;
}

static int scan_keyword(AsmParser *parser, ASM_STYPE *value, const char *word, Location at) {
  Statement *statement = value->statement = ARENA_NEW(parser->arena, Statement);
  *statement = (Statement){STATEMENT_INSTRUCTION, .keyword = word, .at = at};
  const OpInfo *info = table_find(&parser->mnemonics, word);
  if (info) {
    statement->opcode = (Opcode)(info - isa_ops);
    return info->form == FORM_BARE ? TOKEN_BARE : TOKEN_MNEMONIC;
  }
  for (const Keyword *keyword = keywords; keyword < keywords + COUNT_OF(keywords); keyword++) {
    if (!string_equal(word, keyword->word)) continue;
    statement->kind = keyword->kind;
    return keyword->token;
  }
  return unknown_keyword(parser, word, at);
}

int asm_scan_word(AsmParser *parser, ASM_STYPE *value, const char *text, size_t length, Location at) {
  const char *word = string_nfc(parser->arena, text, length), *after = at.source->text + at.offset + length;
  char letter;
  uint8_t number;
  if (isa_register_from_name(word, &letter, &number)) {
    value->value = (AsmValue){.at = at, .letter = letter, .register_number = number};
    return TOKEN_REGISTER;
  }
  bool is_label = after[strspn(after, " \t")] == ':';
  if (parser->statement_start && !is_label) return scan_keyword(parser, value, word, at);
  value->value = (AsmValue){.at = at, .name = word};
  return TOKEN_WORD;
}

// The character that the escape at `*at` stands for, or 0. Moves to the escape's last character.
static char read_escape(const char **at) {
  const char *escape = ++*at;
  if (*escape == 'n' || *escape == 't') return *escape == 'n' ? '\n' : '\t';
  if (*escape == '"' || *escape == '\\') return *escape;
  if (*escape != 'x' || !isxdigit((unsigned char)escape[1]) || !isxdigit((unsigned char)escape[2])) return 0;
  *at += 2;
  return (char)strtol((char[]){escape[1], escape[2], 0}, NULL, 16);
}

// The text between the quotes, or NULL after an error.
static const char *unquote(AsmParser *parser, const char *text, size_t length, Location at) {
  char *string = arena_alloc(parser->arena, length), *next = string;
  for (const char *from = text + 1; from < text + length - 1; from++) {
    Location here = {at.source, at.offset + (uint32_t)(from - text), 2};
    *next = *from == '\\' ? read_escape(&from) : *from;
    if (*next++) continue;
    say_error(parser->diagnostics, CODE_UNKNOWN_ESCAPE, here,
              "unknown escape: use \\n, \\t, \\\", \\\\, or \\x01 to \\xff");
    return NULL;
  }
  return string;
}

int asm_scan_string(AsmParser *parser, ASM_STYPE *value, const char *text, size_t length, Location at) {
  value->value = (AsmValue){.at = at, .name = unquote(parser, text, length, at)};
  return value->value.name ? TOKEN_STRING : ASM_error;
}

int asm_scan_integer(AsmParser *parser, ASM_STYPE *value, const char *text, Location at) {
  bool decimal = tolower((unsigned char)text[1]) != 'x';
  value->value = (AsmValue){.at = at, .has_number = true, .is_decimal = decimal};
  if (string_to_integer(text, &value->value.number) && value->value.number <= UINT32_MAX)
    return TOKEN_INTEGER;
  say_error(parser->diagnostics, CODE_BAD_NUMBER, at,
            "bad number '%s': write one of at most 32 bits, in decimal or after 0x", text);
  return ASM_error;
}

int asm_scan_stray(AsmParser *parser, Location at) {
  const char *text = at.source->text + at.offset;
  const char *instead = look_alike(text, at.source->length - at.offset);
  say_error(parser->diagnostics, CODE_SYNTAX_ERROR, at,
            "syntax error: this character has no meaning in a listing%s",
            instead ? arena_printf(parser->arena, "; type %s instead", instead) : "");
  return ASM_error;
}

bool asm_scan_mark(AsmParser *parser, const char *text, size_t length, Location at) {
  while (length > 0 && isblank((unsigned char)text[length - 1])) length--;
  const char *colon = memrchr(text, ':', length);
  uint32_t token = parser->previous_at.offset;
  if (!colon || !isdigit((unsigned char)colon[1]) || table_get(&parser->listing->marks, &token, sizeof token))
    return true;
  size_t file_length = (size_t)(colon - text);
  int64_t line;
  if (!string_to_integer(arena_strndup(parser->arena, colon + 1, length - file_length - 1), &line) ||
      line > UINT32_MAX)
    return true;
  bool quoted = file_length >= 2 && text[0] == '"' && colon[-1] == '"';
  at.offset += sizeof "//@" - 1;
  SourceMark mark = {quoted ? unquote(parser, text, file_length, at)
                            : arena_strndup(parser->arena, text, file_length),
                     (uint32_t)line};
  table_put(parser->arena, &parser->listing->marks, &token, sizeof token,
            arena_copy(parser->arena, &mark, sizeof mark));
  return mark.file != NULL;
}
