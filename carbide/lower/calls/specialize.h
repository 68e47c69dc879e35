// A PE has no stack and few registers, and a loop becomes a vector instruction only if the compiler knows
// what it walks over. So a function is not compiled once: it is *specialized*, which means lowered again for
// each kind of use. Each result is a *copy*. After
//
//   function clear(sp v[]) { ∀i in [0, v.size) v[i] <- 0.; }
//   clear(a); clear(b); clear(a);
//
// there are two copies, one that clears `a` and one that clears `b`, and neither has a parameter.
//
// Two calls share a copy if they agree on two things. One is the *key*: the function, and what is fixed about
// each generic type and each argument. The other is what the body inherits from the place of the call
// (`Inherited`, in context.h), as far as the copy depends on it.
//
// Both are compared as bytes, so a field that you add to either struct is compared without more ado. For that
// they must have no padding, which the compiler checks.
#pragma once

#include "lower/context.h"

#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wpadded"
// One part of a key. Zeroed, it is a number that only the run knows.
typedef struct KeyPart {
  const Type *type; // a generic's, a channel's, or what an array holds through all its dimensions
  const AstNode *function;
  const TungstenBuiltin *builtin;
  const IrChannel *channel;
  const IrObject *object; // of a place; NULL if it comes as an address
  uint32_t bits;          // a number, or the offset of a place
  bool is_constant;       // `bits` is known
  bool is_read_only, is_unchecked;
  uint8_t rank;
  struct {
    int32_t count, stride, is_added;
  } axes[MAX_DIMENSIONS];
} KeyPart;
#pragma GCC diagnostic pop

// The function, then each generic type, then each argument.
typedef VEC(KeyPart) SpecializationKey;

// The copies that have this key, which may be none yet. Equal keys give the same pointer.
Specializations *specializations_of(Lower *lower, SpecializationKey key);
// The frame of a copy that suits a call which inherits `wanted`, or NULL.
LowerFrame *find_copy(const Specializations *copies, Inherited wanted);
// `frame` has been lowered, from a start that inherited `start`.
void add_copy(Lower *lower, Specializations *copies, LowerFrame *frame, Inherited start);
// Whether the function has so many copies that further calls should pass arrays by address, and so share one.
bool has_enough_copies(Lower *lower, const AstNode *function);
