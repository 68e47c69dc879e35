// Variables: their shapes, their places in memory and their first values.
#include "assembler.h"

#include <inttypes.h>
#include <string.h>

enum { WINDOW_WORDS = WINDOW_END - WINDOW_FIRST };

static void read_type(Assembler *assembler, const AsmAttribute *type, Symbol *symbol) {
  symbol->type = TYPE_U16;
  if (string_equal(type->name, "words") && type->values.count == 1)
    symbol->element_words = (uint16_t)asm_value_integer(assembler, type->values.items, 0, MEMORY_WORDS);
  else if (type->values.count == 0 && type_from_name(type->name, &symbol->type))
    symbol->element_words = (uint16_t)type_words(symbol->type);
  else
    say_error(assembler->diagnostics, CODE_UNKNOWN_TYPE, type->at,
              "unknown type: use xp, u16, hp, i32, u32, sp or words(N)");
}

static void read_dimensions(Assembler *assembler, const Statement *statement, Symbol *symbol) {
  uint64_t bound = symbol->element_words ? symbol->element_words : 1;
  VEC_EACH (part, statement->parts) {
    if (symbol->dimensions.count == MAX_DIMENSIONS) {
      say_error(assembler->diagnostics, CODE_TOO_MANY_DIMENSIONS, part->at,
                "too many dimensions: the limit is %d", MAX_DIMENSIONS);
      return;
    }
    uint32_t size =
        (uint32_t)asm_value_integer(assembler, part->values.items, 0, (int64_t)(UINT32_MAX / bound));
    if (size > 0) bound *= size;
    VEC_PUSH(assembler->arena, symbol->dimensions, (Dimension){part->name, size});
  }
}

void variable_declare(Assembler *assembler, const Statement *statement) {
  static const AttributeRule rules[] = {{"address", 1, 1, false}, {"walks", 1, 1, false}, {0}};
  if (!attributes_check(assembler, statement, statement->attributes, rules)) return;
  Symbol symbol = {.name = statement->name.name,
                   .exported = string_equal(statement->keyword, "variable"),
                   .walks = NO_INDEX,
                   .at = source_line_of(assembler, statement)};
  read_type(assembler, &statement->type, &symbol);
  read_dimensions(assembler, statement, &symbol);
  name_declare(assembler, statement)->symbol = (int32_t)assembler->kernel.symbols.count;
  VEC_PUSH(assembler->arena, assembler->kernel.symbols, symbol);
}

// `pinned` chooses between what has an `address` and what is to go after all of those.
static void place(Assembler *assembler, const Statement *statement, bool pinned) {
  bool is_variable = statement->kind == STATEMENT_VARIABLE;
  if (!is_variable &&
      (statement->kind != STATEMENT_DESCRIPTOR || attribute_find(statement->attributes, "register")))
    return;
  const AsmValue *given = attribute_value(statement->attributes, "address");
  if (pinned != (given != NULL) || (!pinned && assembler_failed(assembler))) return;
  Name *name = name_of(assembler, statement);
  Symbol *symbol = is_variable ? &assembler->kernel.symbols.items[name->symbol] : NULL;
  size_t *data_words = &assembler->kernel.data.count,
         words = symbol ? symbol_words(symbol) : DESCRIPTOR_WORDS;
  size_t address = *data_words + (symbol && symbol->element_words % 2 ? 0 : *data_words % 2);
  if (given) address = (size_t)asm_value_integer(assembler, given, 0, UINT16_MAX);
  name->address = (uint16_t)address;
  if (symbol) symbol->address = name->address;
  if (symbol && address >= WINDOW_FIRST && address + words <= WINDOW_END) return;
  if (address + words > MEMORY_WORDS)
    say_error(assembler->diagnostics, CODE_OUT_OF_PE_MEMORY, given ? given->at : statement->name.at,
              "out of PE memory: the %zu words of '%s' at 0x%04zx do not lie within the %d that there are",
              words, statement->name.name, address, MEMORY_WORDS);
  else if (address + words > *data_words)
    *data_words = address + words;
}

void data_place(Assembler *assembler) {
  VEC_EACH (statement, assembler->statements) place(assembler, *statement, true);
  VEC_EACH (statement, assembler->statements) place(assembler, *statement, false);
  Kernel *kernel = &assembler->kernel;
  kernel->data.capacity = kernel->data.count;
  kernel->data.items = ARENA_ARRAY(assembler->arena, uint16_t, kernel->data.count);
}

typedef struct Window {
  uint16_t words[WINDOW_WORDS];
  bool given[WINDOW_WORDS];
} Window;

static void fill(Assembler *assembler, const Statement *statement, Window *window) {
  Symbol *symbol = &assembler->kernel.symbols.items[name_of(assembler, statement)->symbol];
  const AsmValue *walks = attribute_value(statement->attributes, "walks");
  if (walks) symbol->walks = name_symbol(assembler, walks);
  if (walks && (symbol->walks == NO_INDEX || !asm_value_is_name(walks)))
    say_error(assembler->diagnostics, CODE_WRONG_VALUE, walks->at, "expected the name of a variable");
  uint64_t count = words_count(statement->values, symbol->type);
  if (count > symbol_words(symbol)) {
    say_error(assembler->diagnostics, CODE_TOO_MANY_WORDS, statement->name.at,
              "too many words: '%s' has %zu, and is given %" PRIu64, symbol->name, symbol_words(symbol),
              count);
  } else if (symbol->address < WINDOW_FIRST) {
    const Kernel *kernel = &assembler->kernel;
    uint16_t code = kernel_code_address(kernel);
    words_fill(assembler, statement->values, symbol->type,
               symbol->address < code ? kernel->data.items + symbol->address
                                      : kernel->code.items + (symbol->address - code));
  } else {
    words_fill(assembler, statement->values, symbol->type, window->words + (symbol->address - WINDOW_FIRST));
    memset(window->given + (symbol->address - WINDOW_FIRST), true, count);
  }
}

void variables_fill(Assembler *assembler) {
  Window window = {0};
  VEC_EACH (statement, assembler->statements)
    if ((*statement)->kind == STATEMENT_VARIABLE) fill(assembler, *statement, &window);
  for (int i = 0; i < WINDOW_WORDS; i++)
    if (window.given[i])
      VEC_PUSH(assembler->arena, assembler->kernel.presets,
               (Preset){(uint16_t)(WINDOW_FIRST + i), window.words[i]});
}
