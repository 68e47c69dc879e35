// What an expression stands for while it is being lowered.
//
// Not every expression is a number yet, and what it becomes depends on its use. `a[i]` is a *place*, some
// words of memory: it may be loaded, stored to, indexed again or passed by reference. `3` is a *literal*,
// which takes the type of whatever stands beside it. `rx[]` is a *receive*, which has no type until it
// meets one: beside an `sp` it reads two words, and beside an `xp` one. So an expression gives a `Lowered`,
// and its user asks for what it needs:
//
//   to_number   loads a place or a variable, and refuses what is no number
//   settle      gives a receive its type, and only then reads from the channel
//   convert     does both, and gives an IR expression of the wanted type
//
// A *hint* is the type of the destination, which is handed down to literals and receives.
#pragma once

#include "lower/values/types.h"

typedef struct Channel {
  IrChannel *ir;
  const Type *type;   // NULL if none was declared
  SocketFacts *facts; // the rest is for a socket
  const SocketFacts *agreed;
  const AstNode *direction;
  const Type *carried;     // the type that its transfers are held to, or NULL
  const AstNode *typed_by; // the socket or the parameter that is declared with it
  int pinned_input, pinned_output;
  bool is_outbox; // it is a FIFO that stands for the socket which it drains to
} Channel;

typedef enum LoweredKind {
  LOWERED_ERROR, // already reported; whatever uses it says nothing more
  LOWERED_NOTHING,
  LOWERED_CONSTANT, // `integer` or `real`, by the type, and not yet narrowed to it
  LOWERED_SCALAR,   // expr
  LOWERED_RECEIVE,  // from `channel`; what it stands beside will give its type
  LOWERED_VARIABLE, // the temp in `expr`
  LOWERED_PLACE,    // `expr` words into `object`, or the address `expr`
  LOWERED_CHANNEL,
  LOWERED_FUNCTION, // `function` or `builtin`; with neither, the handler `name` at a socket's other end
  LOWERED_TYPE,
} LoweredKind;

typedef struct Lowered {
  LoweredKind kind;
  bool is_literal; // a constant with no type of its own yet
  bool is_wrapped; // a named constant that was given past 32767
  bool is_parameter;
  bool is_computed; // a constant that arithmetic gave, so no mere pattern of bits; a test that calls gave
  bool is_explicit; // a receive whose type the source gives it on purpose, as by a cast
  bool is_whole;    // a receive of one whole wavelet
  bool is_read_only;
  bool is_unchecked; // a place whose indexes may pass its declared size
  Location at;
  Location wrapped_at; // if `is_wrapped` by arithmetic, that arithmetic
  const char *name;
  const Type *type;
  int64_t integer;
  double real;
  IrExpr *expr;
  IrObject *object;
  IrCues cues; // of a place: for its indexes
  Channel *channel;
  AstNode *function;
  const TungstenBuiltin *builtin;
} Lowered;

// The destination's type. A weak one gives way to a socket's own.
typedef struct Hint {
  const Type *type;
  bool is_weak;
} Hint;

#define NO_HINT ((Hint){0})
#define ERROR_VALUE ((Lowered){.kind = LOWERED_ERROR})

static inline Hint hint_of(const Type *type) {
  return (Hint){.type = is_scalar(type) ? type : NULL};
}

Lowered scalar_value(Location at, const Type *type, IrExpr *expr);
const char *describe_value(Lower *lower, Lowered value);
// A constant, a scalar or a receive.
Lowered to_number(Lower *lower, Lowered value);
// Gives a receive its type. `beside` is the other operand, if any.
Lowered settle(Lower *lower, Lowered value, const Lowered *beside, Hint hint);
// Never NULL, even after an error.
IrExpr *convert(Lower *lower, Lowered value, const Type *type);
Lowered convert_value(Lower *lower, Lowered value, const Type *type, bool is_cast);
const Type *common_type(Lowered a, Lowered b);
// The type that a literal takes where only a destination can say.
const Type *literal_type(Lowered value, Hint hint);
IrExpr *truth(Lower *lower, Lowered value);
IrExpr *low_half(Lower *lower, IrExpr *wavelet, ScalarType type);
