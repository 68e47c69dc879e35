// A struct or an array moves as a series of *units*, each of which is one number. A few units are written
// out, and more become a loop, which the vectorizer then makes one instruction.
#include "lower/values/aggregates.h"

#include "lower/channels/transfers.h"
#include "lower/cues.h"
#include "lower/emit.h"
#include "lower/report.h"
#include "lower/values/order.h"
#include "lower/values/places.h"
#include "lower/values/types.h"
#include "lower/values/value.h"

// A struct has no one type, so it moves as the widest integers that its alignment allows.
static Lowered as_units(Lower *lower, Lowered place) {
  if (place.kind != LOWERED_PLACE) return place;
  const Type *element = type_innermost(place.type);
  const Type *unit = is_scalar(element) ? element : type_scalar(element->align == 2 ? TYPE_U32 : TYPE_U16);
  place.type = type_array(lower->arena, unit, (int32_t)(place.type->words / unit->words));
  return place;
}

static void visit_element(Lower *lower, Lowered place, Lowered other, IrExpr *index, UnitVisitor *visit,
                          void *data) {
  if (other.kind == LOWERED_PLACE) other = element_at(lower, other, index);
  for_each_unit(lower, element_at(lower, place, index), other, visit, data);
}

void for_each_unit(Lower *lower, Lowered place, Lowered other, UnitVisitor *visit, void *data) {
  enum { FEW_UNITS = 3 };
  if (is_scalar(place.type)) {
    visit(lower, place, other, data);
    return;
  }
  if (type_is_contiguous(place.type) && (other.kind != LOWERED_PLACE || type_is_contiguous(other.type))) {
    place = as_units(lower, place);
    other = as_units(lower, other);
  }
  const Type *type = place.type;
  if (!type->length && type->count <= FEW_UNITS && is_scalar(type->element)) {
    for (int k = 0; k < type->count; k++)
      visit_element(lower, place, other, word_constant(lower, k), visit, data);
    return;
  }
  IrStmt *loop = emit(lower, IR_FOR);
  loop->temp = ir_new_temp(lower->program, TYPE_I16, NULL);
  loop->value = word_constant(lower, 0);
  loop->limit = array_length(lower, type);
  IrBlock *outer = emit_into(lower, &loop->body);
  visit_element(lower, place, other, ir_temp(lower->program, loop->temp), visit, data);
  emit_into(lower, outer);
}

static void assign_unit(Lower *lower, Lowered unit, Lowered other, void *data) {
  (void)data;
  store(lower, unit, convert(lower, other, unit.type));
}

void fill_place(Lower *lower, Lowered place, Lowered number) {
  for_each_unit(lower, place, number, assign_unit, NULL);
}

void assign_value(Lower *lower, Lowered target, Lowered source) {
  if (target.kind == LOWERED_ERROR || source.kind == LOWERED_ERROR) return;
  if (is_scalar(target.type)) {
    store(lower, target, convert(lower, source, target.type));
  } else if (target.type->kind == KIND_DESCRIPTOR && source.kind == LOWERED_CHANNEL) {
    save_descriptor(lower, target, source);
  } else if (source.kind == LOWERED_PLACE && type_same(target.type, source.type)) {
    target = freeze_value(lower, target);
    source = freeze_value(lower, source);
    size_t first = lower->context.block->count;
    for_each_unit(lower, target, source, assign_unit, NULL);
    bool is_local = target.object && target.object->storage == STORAGE_LOCAL;
    if (is_local || !is_scalar(type_innermost(target.type))) mark_copies(lower, first);
  } else if (source.kind == LOWERED_RECEIVE && target.type->kind == KIND_RECORD) {
    unit_extension(lower->unit, source.at, "a struct on a socket");
    source.is_explicit = true;
    fill_place(lower, freeze_value(lower, target), source);
  } else {
    lower_error(lower, CODE_CANNOT_ASSIGN, source.at, "cannot assign %s to %s%s",
                describe_value(lower, source), type_text(lower->arena, target.type),
                target.type->kind == KIND_ARRAY && source.kind != LOWERED_PLACE ? "; give the array an index"
                                                                                : "");
  }
}
