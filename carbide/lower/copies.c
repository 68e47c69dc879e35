// Assigning whole structs and arrays, one number at a time.
#include "lower/parts.h"

// A struct has no one type, so it moves as the widest integers that its alignment allows.
static Value as_units(Lower *lower, Value place) {
  if (place.kind != VALUE_PLACE) return place;
  const Type *element = type_innermost(place.type);
  const Type *unit = is_scalar(element) ? element : type_scalar(element->align == 2 ? TYPE_U32 : TYPE_U16);
  place.type = type_array(lower->arena, unit, (int32_t)(place.type->words / unit->words));
  return place;
}

static void visit_element(Lower *lower, Value place, Value other, IrExpr *index, UnitVisitor *visit,
                          void *data) {
  if (other.kind == VALUE_PLACE) other = element_at(lower, other, index);
  for_each_unit(lower, element_at(lower, place, index), other, visit, data);
}

void for_each_unit(Lower *lower, Value place, Value other, UnitVisitor *visit, void *data) {
  enum { FEW_UNITS = 3 };
  if (is_scalar(place.type)) {
    visit(lower, place, other, data);
    return;
  }
  if (type_is_contiguous(place.type) && (other.kind != VALUE_PLACE || type_is_contiguous(other.type))) {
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

static void assign_unit(Lower *lower, Value unit, Value other, void *data) {
  (void)data;
  store(lower, unit, convert(lower, other, unit.type));
}

void fill_place(Lower *lower, Value place, Value number) {
  for_each_unit(lower, place, number, assign_unit, NULL);
}

void assign_value(Lower *lower, Value target, Value source) {
  if (target.kind == VALUE_ERROR || source.kind == VALUE_ERROR) return;
  if (is_scalar(target.type)) {
    store(lower, target, convert(lower, source, target.type));
  } else if (target.type->kind == KIND_DESCRIPTOR && source.kind == VALUE_CHANNEL) {
    save_descriptor(lower, target, source);
  } else if (source.kind == VALUE_PLACE && type_same(target.type, source.type)) {
    target = freeze_value(lower, target);
    for_each_unit(lower, target, freeze_value(lower, source), assign_unit, NULL);
  } else if (source.kind == VALUE_RECEIVE && target.type->kind == KIND_RECORD) {
    unit_extension(lower->unit, source.at, "a struct on a socket");
    fill_place(lower, freeze_value(lower, target), source);
  } else {
    lower_error(lower, source.at, "cannot assign %s to %s%s", value_text(lower, source),
                type_text(lower->arena, target.type),
                target.type->kind == KIND_ARRAY && source.kind != VALUE_PLACE ? "; give the array an index"
                                                                              : "");
  }
}
