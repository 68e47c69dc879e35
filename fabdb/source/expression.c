#include "source/expression.h"

#include "isa/element.h"
#include "source/arithmetic.h"
#include "syntax/import.h"

#include <stdio.h>
#include <string.h>

// ---- Reading

typedef struct Reading {
  Arena *arena;
  const char *problem; // the first
} Reading;

static void keep_problem(const Diagnostics *diagnostics, const Diagnostic *diagnostic) {
  Reading *reading = diagnostics->context;
  if (!reading->problem) reading->problem = arena_strdup(reading->arena, diagnostic->text);
}

// The parser reads statements, so the expression becomes the condition of one.
Expression expression_parse(Arena *arena, const char *text) {
  Reading reading = {arena, NULL};
  Diagnostics diagnostics = {.sink = keep_problem, .context = &reading};
  Unit unit = {arena, &diagnostics, &(CompileOptions){0}, .said.arena = arena};
  const char *statement = arena_printf(arena, "while (%s\n) {}", text);
  const Source *source =
      strpbrk(text, ";{") ? NULL : source_from_bytes(arena, &diagnostics, "", statement, strlen(statement));
  const AstNode *kernel = source ? parse_kernel(&unit, source) : NULL;
  if (kernel && !diagnostics.errors && kernel->items.count == 1)
    return (Expression){arena_strdup(arena, text), .tree = kernel->items.items[0]->condition};
  bool blames_statement = !reading.problem || strstr(reading.problem, "')'");
  return (Expression){.problem = arena_printf(arena, "`%s` is not an expression%s%s", text,
                                              blames_statement ? "" : ": ",
                                              blames_statement ? "" : reading.problem)};
}

typedef struct NameSearch {
  const Code *code;
  int32_t scope, innermost;
  const AstNode *callee; // of the last call that was met
} NameSearch;

static bool is_unknown_name(AstNode *node, void *context) {
  NameSearch *search = context;
  if (node->kind == AST_CALL) search->callee = node->left;
  if (node->kind != AST_NAME || node == search->callee) return false;
  int32_t entry = code_find_name(search->code, search->scope, node->name);
  if (entry > search->innermost && search->code->entries[entry].frame != NO_INDEX) search->innermost = entry;
  return entry == NO_INDEX;
}

const char *expression_unknown_name(const Expression *expression, const Code *code, int32_t scope) {
  const AstNode *unknown =
      ast_find((AstNode *)expression->tree, is_unknown_name, &(NameSearch){code, scope, NO_INDEX, NULL});
  return unknown ? unknown->name : NULL;
}

int32_t expression_innermost_local(const Expression *expression, const Code *code, int32_t scope) {
  NameSearch search = {code, scope, NO_INDEX, NULL};
  ast_find((AstNode *)expression->tree, is_unknown_name, &search);
  return search.innermost;
}

// ---- Places

static Value place_of(const Code *code, uint32_t type, uint32_t address) {
  const SourceType *own = &code->scopes.types.items[type];
  return (Value){VALUE_PLACE, own, .address = (uint16_t)address, .count = own->count};
}

uint32_t value_part_count(Value value) {
  if (value.kind != VALUE_PLACE || value.type->kind == SOURCE_NUMBER) return 0;
  return value.type->kind == SOURCE_ARRAY ? value.count : (uint32_t)value.type->members.count;
}

Value value_part(const Code *code, Value value, uint32_t index) {
  const SourceType *type = value.type;
  if (type->kind == SOURCE_ARRAY)
    return place_of(code, type->element, value.address + index * (uint32_t)type->stride);
  return place_of(code, type->members.items[index].type, value.address + type->members.items[index].offset);
}

Value value_loaded(const Sight *sight, Value value) {
  if (value.kind != VALUE_PLACE || value.type->kind != SOURCE_NUMBER) return value;
  uint16_t words[2];
  glimpse_read(&sight->glimpse, value.address, value.type->words, words);
  return (Value){VALUE_NUMBER, value.type, .bits = element_load(words, (int)value.type->words)};
}

// A number that always lies in one word of memory is a place, which a watch can then be set on.
Value entry_value(Evaluation *evaluation, int32_t entry) {
  const Sight *sight = evaluation->sight;
  const ScopeEntry *own = code_entry(sight->code, entry);
  const FormulaTerm *terms = own->fixed.terms;
  Value value = place_of(sight->code, own->type, terms[0].place);
  if (own->kind == ENTRY_VALUE && own->fixed.is_known && terms[0].factor == 1 && terms[0].in_memory &&
      !terms[1].factor && !own->fixed.addend)
    return value;
  uint32_t bits;
  if (!frame_value(sight, &evaluation->frame, entry, own->kind == ENTRY_VALUE ? (int)value.type->words : 1,
                   &bits) ||
      (own->has_length && !frame_value(sight, &evaluation->frame, own->outer, 1, &value.count)))
    return (Value){VALUE_OPTIMIZED_OUT, .type = value.type};
  if (own->kind == ENTRY_VALUE) return (Value){VALUE_NUMBER, value.type, .bits = bits};
  if (own->has_length && value.count > INT16_MAX) value.count = 0;
  value.address = (uint16_t)bits;
  return value;
}

// ---- Evaluating

static PRINTF_LIKE(2) Value fail(Evaluation *evaluation, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!*evaluation->problem) vsnprintf(evaluation->problem, sizeof evaluation->problem, format, arguments);
  va_end(arguments);
  return (Value){0};
}

static Value value_of(Evaluation *evaluation, const AstNode *node);

// What the source calls a place, for a message.
static const char *name_in(const AstNode *node) {
  return node->kind == AST_NAME || node->kind == AST_MEMBER ? node->name
         : node->kind == AST_INDEX                          ? name_in(node->left)
                                                            : "this";
}

static Value number_of(Evaluation *evaluation, const AstNode *node) {
  Value value = value_loaded(evaluation->sight, value_of(evaluation, node));
  if (value.kind == VALUE_OPTIMIZED_OUT)
    return fail(evaluation, "`%s` has been optimized out", name_in(node));
  if (value.kind == VALUE_PLACE)
    return fail(evaluation, "`%s` is %s, where a number is needed", name_in(node),
                value.type->kind == SOURCE_ARRAY ? "an array" : "a struct or a union");
  return value;
}

static Value name_value(Evaluation *evaluation, const AstNode *node) {
  const Code *code = evaluation->sight->code;
  int32_t entry = code_find_name(code, evaluation->frame.scope, node->name);
  if (entry != NO_INDEX) return entry_value(evaluation, entry);
  VEC_EACH (queue, code->kernel->queues)
    if (string_equal(queue->socket, node->name))
      return fail(evaluation, "`%s` is a socket; `info queues` shows what it holds", node->name);
  return fail(evaluation, "No symbol \"%s\" in current context.", node->name);
}

static Value element_value(Evaluation *evaluation, const AstNode *node) {
  const Code *code = evaluation->sight->code;
  Value array = value_of(evaluation, node->left), index = number_of(evaluation, node->right);
  if (!array.kind || !index.kind) return (Value){0};
  if (array.type->kind != SOURCE_ARRAY) return fail(evaluation, "`%s` has no further index", name_in(node));
  if (type_is_float(index.type->scalar))
    return fail(evaluation, "an index of `%s` must be an integer", name_in(node));
  if (array.kind == VALUE_OPTIMIZED_OUT)
    return (Value){VALUE_OPTIMIZED_OUT, .type = &code->scopes.types.items[array.type->element]};
  double at = number_exact(index);
  if (at < 0 || at >= array.count)
    return fail(evaluation, "out of bounds: `%s` has size %u, and the index is %.0f", name_in(node),
                array.count, at);
  return value_part(code, array, (uint32_t)at);
}

static Value member_value(Evaluation *evaluation, const AstNode *node) {
  const Code *code = evaluation->sight->code;
  Value record = value_of(evaluation, node->left);
  if (!record.kind) return record;
  for (uint32_t k = 0; record.type->kind >= SOURCE_STRUCT && k < record.type->members.count; k++) {
    if (!string_equal(record.type->members.items[k].name, node->name)) continue;
    Value member = value_part(code, record, k);
    member.kind = record.kind;
    return member;
  }
  return fail(evaluation, "`%s` has no member `%s`", name_in(node->left), node->name);
}

static bool scalar_named(const AstNode *type, ScalarType *scalar) {
  return type->kind == AST_BUILTIN_TYPE &&
         type_from_name(string_equal(type->name, "wv") ? "u32" : type->name, scalar);
}

static Value cast_value(Evaluation *evaluation, const AstNode *type, Value value) {
  ScalarType scalar;
  if (!value.kind) return value;
  return scalar_named(type, &scalar)
             ? number_converted(value, scalar)
             : fail(evaluation, "a cast here must be to xp, u16, hp, i32, u32, sp or wv");
}

static Value operation_value(Evaluation *evaluation, AstOp op, Value a, Value b) {
  if (!a.kind || !b.kind) return (Value){0};
  const char *problem = NULL;
  Value result = number_operate(op, a, b, &problem);
  return problem ? fail(evaluation, "%s", problem) : result;
}

static Value unary_value(Evaluation *evaluation, const AstNode *node) {
  if (node->op == AST_OP_ADDRESS) {
    Value place = value_of(evaluation, node->left);
    return place.kind == VALUE_PLACE ? number_converted(number_literal(place.address, false), TYPE_U16)
                                     : fail(evaluation, "`%s` has no address here", name_in(node->left));
  }
  Value value = number_of(evaluation, node->left);
  return value.kind && node->op != AST_OP_ADD ? number_unary(node->op, value) : value;
}

static Value binary_value(Evaluation *evaluation, const AstNode *node) {
  Value left = number_of(evaluation, node->left);
  if (node->op != AST_OP_AND && node->op != AST_OP_OR)
    return operation_value(evaluation, node->op, left, number_of(evaluation, node->right));
  if (left.kind && (number_exact(left) != 0) == (node->op == AST_OP_AND))
    left = number_of(evaluation, node->right);
  return left.kind ? number_truth(number_exact(left) != 0) : left;
}

static Value call_value(Evaluation *evaluation, const AstNode *node) {
  const char *name = node->left->kind == AST_NAME ? node->left->name : "";
  AstNode *const *items = node->items.items;
  ScalarType scalar;
  if (node->items.count == 1 && string_equal(name, "abs")) {
    Value value = number_of(evaluation, items[0]);
    return value.kind ? number_unary(AST_OP_ABS, value) : value;
  }
  if (node->items.count == 2 && (string_equal(name, "min") || string_equal(name, "max"))) {
    Value first = number_of(evaluation, items[0]);
    return operation_value(evaluation, string_equal(name, "min") ? AST_OP_MIN : AST_OP_MAX, first,
                           number_of(evaluation, items[1]));
  }
  if (node->items.count != 2 || !string_equal(name, "bitcast") || !scalar_named(items[0], &scalar))
    return fail(evaluation, "only min(a, b), max(a, b), abs(a) and bitcast(type, a) can be called here");
  Value value = number_of(evaluation, items[1]);
  if (value.kind && type_words(value.type->scalar) != type_words(scalar))
    return fail(evaluation, "bitcast cannot change the width of a value");
  return value.kind ? number_of_bits(scalar, value.bits) : value;
}

static Value value_of(Evaluation *evaluation, const AstNode *node) {
  switch (node->kind) {
  case AST_INTEGER:
  case AST_FLOAT: {
    Value literal =
        number_literal(node->kind == AST_FLOAT ? node->real : (double)node->integer, node->kind == AST_FLOAT);
    return node->type ? cast_value(evaluation, node->type, literal) : literal;
  }
  case AST_NAME: return name_value(evaluation, node);
  case AST_INDEX: return element_value(evaluation, node);
  case AST_MEMBER: return member_value(evaluation, node);
  case AST_CAST: return cast_value(evaluation, node->type, number_of(evaluation, node->left));
  case AST_UNARY: return unary_value(evaluation, node);
  case AST_BINARY: return binary_value(evaluation, node);
  case AST_CALL: return call_value(evaluation, node);
  case AST_CHOICE: {
    Value condition = number_of(evaluation, node->condition);
    return condition.kind ? value_of(evaluation, number_exact(condition) != 0 ? node->left : node->right)
                          : condition;
  }
  case AST_NEXT:
    return fail(evaluation, "a receive would change the machine; `info queues` shows what has come");
  default:
    return fail(evaluation, "only names, elements, members, numbers and operators can be evaluated here");
  }
}

Value evaluate(Evaluation *evaluation, const Expression *expression) {
  *evaluation->problem = '\0';
  return value_of(evaluation, expression->tree);
}

bool evaluate_truth(Evaluation *evaluation, const Expression *expression) {
  *evaluation->problem = '\0';
  Value value = number_of(evaluation, expression->tree);
  return value.kind && number_exact(value) != 0;
}
