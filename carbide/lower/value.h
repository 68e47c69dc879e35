// Types, and what an expression stands for while it is being lowered.
#pragma once

#include "lower/lower.h"

typedef struct Type Type;
typedef enum TypeKind { KIND_SCALAR, KIND_DESCRIPTOR, KIND_RECORD, KIND_ARRAY } TypeKind;

typedef struct Member {
  const char *name;
  const Type *type;
  uint32_t offset;
} Member;

// An array carries its stride, so a view is only another type for the same words.
struct Type {
  TypeKind kind;
  const char *name; // of an array: its dimension's, or NULL
  uint32_t words, align;
  ScalarType scalar;
  bool is_wavelet; // a TYPE_U32 that takes and gives the bits of a float
  bool is_union;
  VEC(Member) members;
  const Type *element;
  int32_t count, stride; // `count` is NO_INDEX where `length` gives it, or where an argument will
  IrExpr *length;
  bool is_inferred; // the size is an argument's, so the function may guard against it at run time
};

typedef struct Channel {
  IrChannel *ir;
  const Type *type;   // NULL if none was declared
  SocketFacts *facts; // the rest is for a socket
  const SocketFacts *agreed;
  const Node *direction;
  int pinned_input, pinned_output;
} Channel;

typedef enum ValueKind {
  VALUE_ERROR, // already reported; whatever uses it says nothing more
  VALUE_NOTHING,
  VALUE_CONSTANT, // `integer` or `real`, by the type, and not yet narrowed to it
  VALUE_SCALAR,   // expr
  VALUE_RECEIVE,  // from `channel`; what it stands beside will give its type
  VALUE_VARIABLE, // the temp in `expr`
  VALUE_PLACE,    // `expr` words into `object`, or the address `expr`
  VALUE_CHANNEL,
  VALUE_FUNCTION, // `function`, or the built-in `name`
  VALUE_TYPE,
} ValueKind;

typedef struct Value {
  ValueKind kind;
  bool is_literal; // a constant with no type of its own yet
  bool is_wrapped; // a named constant that was given past 32767
  bool is_whole;   // a receive of one whole wavelet
  bool is_read_only;
  bool is_unchecked; // a place whose indexes may pass its declared size
  Location at;
  const char *name;
  const Type *type;
  int64_t integer;
  double real;
  IrExpr *expr;
  IrObject *object;
  Channel *channel;
  Node *function;
} Value;

// A value whose statements are held back, so that the operands before it can be saved first.
typedef struct Held {
  Value value;
  IrBlock before;
} Held;

// The destination's type. A weak one gives way to a socket's own.
typedef struct Hint {
  const Type *type;
  bool is_weak;
} Hint;

#define NO_HINT ((Hint){0})
#define ERROR_VALUE ((Value){.kind = VALUE_ERROR})

const Type *type_scalar(ScalarType scalar);
const Type *type_wavelet(void);
const Type *type_descriptor(void);
// What an array holds, through all its dimensions.
const Type *type_innermost(const Type *type);
int type_rank(const Type *type);
bool type_is_contiguous(const Type *type);
bool type_same(const Type *a, const Type *b);
const char *type_text(Arena *arena, const Type *type);
Type *type_array(Arena *arena, const Type *element, int32_t count);

static inline bool is_scalar(const Type *type) {
  return type && type->kind == KIND_SCALAR;
}
static inline bool is_float(const Type *type) {
  return is_scalar(type) && type_is_float(type->scalar);
}
static inline Hint hint_of(const Type *type) {
  return (Hint){.type = is_scalar(type) ? type : NULL};
}
