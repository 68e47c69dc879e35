// One element of an instruction, as isa/element.h defines it when floats round to nearest. An integer is
// worked on in RAX, and a float in the first vector register.
#include "fast/native/compiler.h"

// How an opcode is done, with the instruction or the condition that it needs for that.
typedef enum Method {
  BY_CALL,
  BY_COPY,
  BY_ARITHMETIC,
  BY_SHIFT, // if its count is a constant less than its width
  BY_COMPARISON,
  BY_CHOICE, // of b, on a comparison
  BY_SELECTION,
  BY_HIGH_HALF,
  BY_MERGE,
  BY_FLOAT,
  BY_FUSED,
  BY_FLOAT_COMPARISON,
} Method;

typedef struct Recipe {
  Method method;
  int with;
} Recipe;

#define BOTH(name, ...) [OP_##name##16] = {__VA_ARGS__}, [OP_##name##32] = {__VA_ARGS__}
static const Recipe recipes[OPCODE_COUNT] = {
    BOTH(MOV, BY_COPY, 0),
    BOTH(LD, BY_COPY, 0),
    BOTH(ST, BY_COPY, 0),
    [OP_LOW16] = {BY_COPY, 0},
    [OP_SEXT32] = {BY_COPY, 0},
    [OP_ZEXT32] = {BY_COPY, 0},
    BOTH(ADD, BY_ARITHMETIC, X_ADD),
    BOTH(SUB, BY_ARITHMETIC, X_SUB),
    BOTH(IMUL, BY_ARITHMETIC, X_IMUL),
    BOTH(AND, BY_ARITHMETIC, X_AND),
    BOTH(OR, BY_ARITHMETIC, X_OR),
    BOTH(XOR, BY_ARITHMETIC, X_XOR),
    BOTH(SLL, BY_SHIFT, SHIFT_LEFT),
    BOTH(SLR, BY_SHIFT, SHIFT_RIGHT),
    BOTH(SAR, BY_SHIFT, SHIFT_SIGNED),
    BOTH(EQ, BY_COMPARISON, IF_EQUAL),
    BOTH(NE, BY_COMPARISON, IF_NOT_EQUAL),
    BOTH(LT, BY_COMPARISON, IF_LESS),
    BOTH(LTU, BY_COMPARISON, IF_BELOW),
    BOTH(LTE, BY_COMPARISON, IF_NOT_GREATER),
    BOTH(LTEU, BY_COMPARISON, IF_NOT_ABOVE),
    BOTH(MIN, BY_CHOICE, IF_GREATER),
    BOTH(MINU, BY_CHOICE, IF_ABOVE),
    BOTH(MAX, BY_CHOICE, IF_LESS),
    BOTH(MAXU, BY_CHOICE, IF_BELOW),
    BOTH(SELECT, BY_SELECTION, 0),
    [OP_HIGH16] = {BY_HIGH_HALF, 0},
    [OP_MERGE32] = {BY_MERGE, 0},
    [OP_FADDS] = {BY_FLOAT, V_ADD},
    [OP_FSUBS] = {BY_FLOAT, V_SUB},
    [OP_FMULS] = {BY_FLOAT, V_MUL},
    [OP_FDIVS] = {BY_FLOAT, V_DIV},
    [OP_FMACS] = {BY_FUSED, V_MUL_ADD},
    [OP_FMSS] = {BY_FUSED, V_MUL_SUB},
    [OP_FDPS] = {BY_FUSED, V_MUL_ADD},
    [OP_FDMS] = {BY_FUSED, V_MUL_SUB},
    [OP_FEQS] = {BY_FLOAT_COMPARISON, V_EQUAL},
    [OP_FNES] = {BY_FLOAT_COMPARISON, V_NOT_EQUAL},
    [OP_FLTS] = {BY_FLOAT_COMPARISON, V_LESS},
    [OP_FLTEQS] = {BY_FLOAT_COMPARISON, V_LESS_OR_EQUAL},
};

// The vector registers. The last keeps s through a dash, which may overwrite the register that that came
// from.
enum { RESULT, FIRST, SECOND, SCALE };

static Method method_of(const Work *work) {
  const WorkSide *b = &work->sides[SLOT_B];
  Method method = recipes[work->opcode].method;
  if (method == BY_SHIFT && (b->reach != REACH_VALUE || b->value >= 16U * (uint32_t)b->words)) return BY_CALL;
  return method;
}

bool element_is_native(const Work *work) {
  return method_of(work) != BY_CALL && !opcode_divides(work->opcode);
}

// ---- Moving values

// A signed type has its sign extended.
static void load_integer(Code *code, Register reg, Value value, ScalarType type) {
  int load = type_words(type) == 2 ? X_LOAD : type == TYPE_I16 ? X_LOAD_I16 : X_LOAD_U16;
  if (value.kind == VALUE_CONSTANT)
    x86_set(code, reg, type == TYPE_I16 ? (uint32_t)(int16_t)value.bits : value.bits);
  if (value.kind == VALUE_IN_MEMORY) x86(code, load, reg, value.rm);
  if (value.kind == VALUE_IN_VECTOR) x86_vector(code, V_STORE, value.rm.base, 0, rm_register(reg));
}

static void store_integer(Code *code, Value to, int words) {
  if (to.kind == VALUE_IN_MEMORY) {
    x86(code, words == 2 ? X_STORE : X_STORE | X_16, RAX, to.rm);
    return;
  }
  if (words == 1) x86(code, X_LOAD_U16, RAX, rm_register(RAX));
  x86_vector(code, V_LOAD, to.rm.base, 0, rm_register(RAX));
}

static void load_float(Code *code, int reg, Value value) {
  if (value.kind == VALUE_CONSTANT) x86_set(code, RAX, value.bits);
  x86_vector(code, value.kind == VALUE_IN_VECTOR ? V_COPY : V_LOAD, reg, 0,
             value.kind == VALUE_CONSTANT ? rm_register(RAX) : value.rm);
}

// The vector register that has it, which is `spare` unless it was in one already.
static int in_vector(Code *code, int spare, Value value) {
  if (value.kind == VALUE_IN_VECTOR) return value.rm.base;
  load_float(code, spare, value);
  return spare;
}

static Rm as_rm(Code *code, int spare, Value value) {
  return value.kind == VALUE_CONSTANT ? rm_register(in_vector(code, spare, value)) : value.rm;
}

// The host's NaNs keep their operands' bits, and the machine's do not.
static void store_float(Code *code, Value to) {
  int settled = to.kind == VALUE_IN_VECTOR ? to.rm.base : RESULT;
  x86_vector(code, V_COMPARE, FIRST, RESULT, rm_register(RESULT));
  x86_byte(code, V_UNORDERED);
  x86_vector(code, V_BLEND, settled, RESULT, IN_FRAME(nan));
  x86_byte(code, FIRST << 4);
  if (to.kind == VALUE_IN_MEMORY) x86_vector(code, V_STORE, RESULT, 0, to.rm);
}

// ---- Computing

static void compute_fused(Code *code, const Work *work, int index, const Value values[SLOT_COUNT]) {
  bool accumulates = isa_ops[work->opcode].form == FORM_ACCUMULATE, stays = accumulates && work->is_sum;
  if (!accumulates && index == 0) load_float(code, SCALE, values[SLOT_S]);
  if (!stays || index == 0) load_float(code, RESULT, values[accumulates ? SLOT_D : SLOT_A]);
  int factor = accumulates ? in_vector(code, FIRST, values[SLOT_A]) : SCALE;
  x86_vector(code, recipes[work->opcode].with, RESULT, factor, as_rm(code, SECOND, values[SLOT_B]));
  if (!stays || index == work->count - 1) store_float(code, values[SLOT_D]);
}

static void compute_floats(Code *code, int instruction, const Value values[SLOT_COUNT]) {
  int first = in_vector(code, FIRST, values[SLOT_A]);
  x86_vector(code, instruction, RESULT, first, as_rm(code, SECOND, values[SLOT_B]));
}

// Values go to isa_compute with zeros above their width.
static void compute_by_call(Code *code, Opcode opcode, const Value values[SLOT_COUNT]) {
  const Slot slots[] = {isa_last_source(opcode), SLOT_B, SLOT_A};
  const Register arguments[] = {R8, RCX, RDX};
  for (size_t i = 0; i < COUNT_OF(slots); i++)
    load_integer(code, arguments[i], values[slots[i]],
                 isa_operand_words(opcode, slots[i]) == 2 ? TYPE_U32 : TYPE_U16);
  x86_set(code, RDI, opcode);
  x86_set(code, RSI, ROUND_NEAREST);
  x86_call_c(code, (uintptr_t)isa_compute);
}

static void compute_integers(Code *code, const Work *work, int index, const Value values[SLOT_COUNT]) {
  const OpInfo *info = &isa_ops[work->opcode];
  Recipe recipe = recipes[work->opcode];
  load_integer(code, RAX, values[SLOT_A], info->source);
  if (info->form != FORM_UNARY && recipe.method != BY_SHIFT)
    load_integer(code, RCX, values[SLOT_B], info->source);
  switch (recipe.method) {
  case BY_ARITHMETIC: x86(code, recipe.with, RAX, rm_register(RCX)); break;
  case BY_SHIFT: x86_shift(code, recipe.with, RAX, (uint8_t)values[SLOT_B].bits); break;
  case BY_COMPARISON:
    x86(code, X_CMP, RAX, rm_register(RCX));
    x86(code, X_SET + recipe.with, 0, rm_register(RAX));
    x86(code, X_LOAD_U8, RAX, rm_register(RAX));
    break;
  case BY_CHOICE: choose(code, RAX, (Condition)recipe.with, rm_register(RCX)); break;
  case BY_SELECTION:
    if (index == 0) load_integer(code, R8, values[SLOT_S], TYPE_U16);
    x86(code, X_TEST, R8, rm_register(R8));
    x86(code, X_CMOV + IF_EQUAL, RAX, rm_register(RCX));
    break;
  case BY_HIGH_HALF: x86_shift(code, SHIFT_RIGHT, RAX, 16); break;
  case BY_MERGE:
    x86_shift(code, SHIFT_LEFT, RAX, 16);
    x86(code, X_OR, RAX, rm_register(RCX));
    break;
  default: break;
  }
}

void element_compile(Code *code, const Work *work, int index, const Value values[SLOT_COUNT]) {
  int with = recipes[work->opcode].with;
  switch (method_of(work)) {
  case BY_FUSED: compute_fused(code, work, index, values); return;
  case BY_FLOAT:
    compute_floats(code, with, values);
    store_float(code, values[SLOT_D]);
    return;
  case BY_FLOAT_COMPARISON:
    compute_floats(code, V_COMPARE, values);
    x86_byte(code, with);
    x86_vector(code, V_STORE, RESULT, 0, rm_register(RAX));
    x86_with(code, X_AND, rm_register(RAX), 1);
    break;
  case BY_CALL: compute_by_call(code, work->opcode, values); break;
  default: compute_integers(code, work, index, values);
  }
  store_integer(code, values[SLOT_D], type_words(isa_ops[work->opcode].destination));
}
