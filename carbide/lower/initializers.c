// Initializers: lists in braces, as in C, and loops that compute a table.
#include "lower/parts.h"

typedef struct Filler {
  Lower *lower;
  Value place;
  bool computes;       // the compiler may run pure functions
  VEC(uint16_t) words; // the constants, from the first word
  IrBlock late;        // what stores the rest
} Filler;

typedef struct Cursor {
  Nodes items;
  size_t next;
} Cursor;

static bool is_constant(Value value) {
  return value.kind == VALUE_CONSTANT || (value.kind == VALUE_SCALAR && value.expr->kind == EXPR_CONST);
}

static Value part(Filler *filler, const Type *type, uint32_t offset) {
  return place_at(filler->lower, filler->place, type, word_constant(filler->lower, offset));
}

static void put_bits(Filler *filler, const Type *type, uint32_t offset, uint32_t bits) {
  if (!bits && offset >= filler->words.count) return;
  while (filler->words.count < offset + type->words) VEC_PUSH(filler->lower->arena, filler->words, 0);
  for (uint32_t k = 0; k < type->words; k++) filler->words.items[offset + k] = (uint16_t)(bits >> 16 * k);
}

Node *without_braces(Node *node) {
  while (node->kind == NODE_LIST && node->items.count == 1) node = node->items.items[0];
  return node;
}

static Held hold_element(Filler *filler, const Type *type, Node *node) {
  Lower *lower = filler->lower;
  if (filler->computes) return lower_computed(lower, node, type);
  Held held = hold_number(lower, node, hint_of(type));
  held.value = convert_value(lower, held.value, type, false);
  return held;
}

static void put_number(Filler *filler, const Type *type, uint32_t offset, Node *node) {
  Lower *lower = filler->lower;
  node = without_braces(node);
  if (node->kind == NODE_LIST && node->items.count && (type->words == 1 || is_float(type))) {
    lower_error(lower, node->items.items[1]->at, "too many values for %s", type->name);
    return;
  }
  Held held = hold_element(filler, type, node);
  IrBlock *outer = emit_into(lower, &filler->late);
  emit_block(lower, &held.before);
  if (is_constant(held.value))
    put_bits(filler, type, offset, convert(lower, held.value, type)->bits);
  else
    assign_value(lower, part(filler, type, offset), held.value);
  emit_into(lower, outer);
}

static void put_whole(Filler *filler, const Type *type, uint32_t offset, Node *node) {
  Lower *lower = filler->lower;
  IrBlock *outer = emit_into(lower, &filler->late);
  assign_value(lower, part(filler, type, offset), lower_expression(lower, node, NO_HINT));
  emit_into(lower, outer);
}

// Whether an item of a list is a whole struct or array, and not the first number of one.
static bool is_whole(Lower *lower, Node *node, const Type *type) {
  if (type->kind == KIND_DESCRIPTOR) return true;
  const Node *inner = node;
  while (inner->kind == NODE_INDEX || inner->kind == NODE_MEMBER) inner = inner->left;
  if (inner->kind != NODE_NAME) return false;
  Context outside = lower->context;
  IrBlock discarded = {0};
  lower->context.block = &discarded;
  lower->context.tentative = true;
  Value value = lower_expression(lower, node, NO_HINT);
  lower->context = outside;
  return value.kind == VALUE_PLACE && type_same(value.type, type);
}

static void put_list(Filler *filler, const Type *type, uint32_t offset, Node *list);
static void put_parts(Filler *filler, const Type *type, uint32_t offset, Cursor *cursor, bool has_braces);

// Inner braces may be left out, and then a part takes as many items as it needs.
static void put_next(Filler *filler, const Type *type, uint32_t offset, Cursor *cursor) {
  Node *item = cursor->items.items[cursor->next];
  if (!descend(filler->lower, item->at)) {
    cursor->next = cursor->items.count;
    return;
  }
  if (is_scalar(type) || item->kind == NODE_LIST || !type->words || is_whole(filler->lower, item, type)) {
    cursor->next++;
    if (is_scalar(type))
      put_number(filler, type, offset, item);
    else if (item->kind == NODE_LIST)
      put_list(filler, type, offset, item);
    else
      put_whole(filler, type, offset, item);
  } else {
    put_parts(filler, type, offset, cursor, false);
  }
  ascend(filler->lower);
}

// Returns the member's number, so that the items after it go on from there.
static size_t put_field(Filler *filler, const Type *record, uint32_t offset, Node *field) {
  for (size_t k = 0; k < record->members.count; k++) {
    const Member *member = &record->members.items[k];
    if (!string_equal(member->name, field->name)) continue;
    put_next(filler, member->type, offset + member->offset,
             &(Cursor){.items = {.items = &field->left, .count = 1}});
    return k;
  }
  lower_member(filler->lower, part(filler, record, offset), field);
  return 0;
}

static void put_parts(Filler *filler, const Type *type, uint32_t offset, Cursor *cursor, bool has_braces) {
  size_t count = type->kind == KIND_ARRAY ? (size_t)type->count : type->is_union ? 1 : type->members.count;
  for (size_t k = 0; cursor->next < cursor->items.count; k++) {
    Node *item = cursor->items.items[cursor->next];
    if (item->kind == NODE_FIELD && type->kind == KIND_RECORD && has_braces) {
      k = put_field(filler, type, offset, item);
      cursor->next++;
    } else if (k >= count || !type->words || (item->kind == NODE_FIELD && !has_braces)) {
      return;
    } else if (type->kind == KIND_ARRAY) {
      put_next(filler, type->element, offset + (uint32_t)k * type->element->words, cursor);
    } else {
      put_next(filler, type->members.items[k].type, offset + type->members.items[k].offset, cursor);
    }
  }
}

static void put_list(Filler *filler, const Type *type, uint32_t offset, Node *list) {
  Cursor cursor = {.items = list->items};
  put_parts(filler, type, offset, &cursor, true);
  if (cursor.next < cursor.items.count)
    lower_error(filler->lower, cursor.items.items[cursor.next]->at, "too many values for %s",
                type_text(filler->lower->arena, type));
}

// `∀i ∀j f(i, j)` gives the elements in order, with each index a constant.
static void put_table(Filler *filler, Node *walk, size_t level, uint32_t *offset) {
  Lower *lower = filler->lower;
  const Type *element = type_innermost(filler->place.type);
  if (level == walk->items.count) {
    if (*offset >= filler->place.type->words)
      lower_error(lower, walk->at, "too many values for %s", type_text(lower->arena, filler->place.type));
    else
      put_next(filler, element, *offset, &(Cursor){.items = {.items = &walk->left, .count = 1}});
    *offset += element->words;
    return;
  }
  Node *range = loop_range(walk->items.items[level]);
  int64_t low, high;
  if (!constant_range(lower, range, &low, &high)) return;
  Binding *shadowed = binding_if_made(lower, range);
  int errors = lower->unit->diagnostics->errors;
  for (int64_t index = low;
       index < high && lower->unit->diagnostics->errors == errors && descend(lower, walk->at); index++) {
    bind_value(lower, range, integer_constant(range->at, index));
    put_table(filler, walk, level + 1, offset);
    ascend(lower);
  }
  frame_set(lower, lower->context.frame, range, shadowed);
}

// An array may be given one number for all its elements, and anything may be given a value of its own type.
static void put_value(Filler *filler, Node *node) {
  Lower *lower = filler->lower;
  const Type *type = filler->place.type, *element = type_innermost(type);
  bool may_be_array = node->kind == NODE_CALL && node->left->kind == NODE_MEMBER;
  if (!is_scalar(element) || may_be_array || is_whole(lower, node, type)) {
    put_whole(filler, type, 0, node);
    return;
  }
  unit_extension(lower->unit, node->at, "one number for a whole array");
  Held held = hold_element(filler, element, node);
  IrBlock *outer = emit_into(lower, &filler->late);
  emit_block(lower, &held.before);
  if (filler->computes && is_constant(held.value)) {
    uint32_t bits = convert(lower, held.value, element)->bits;
    for (uint32_t offset = 0; offset < type->words; offset += element->words)
      put_bits(filler, element, offset, bits);
  } else if (held.value.kind != VALUE_ERROR) {
    fill_place(lower, filler->place, freeze_value(lower, held.value));
  }
  emit_into(lower, outer);
}

// ---- The constants

static void preset(Filler *filler) {
  IrObject *object = filler->place.object;
  uint32_t offset = 0, words = (uint32_t)filler->words.count;
  // Elsewhere than in fresh memory, zeros must be written too.
  if (object->alias || object->address != NO_INDEX) words = object->words;
  if (object->alias && object->alias_offset + object->words <= object->alias->words) {
    offset = (uint32_t)object->alias_offset;
    object = object->alias;
  }
  while (object->initial.count < offset + words) VEC_PUSH(filler->lower->arena, object->initial, 0);
  for (uint32_t k = 0; k < words; k++)
    object->initial.items[offset + k] = k < filler->words.count ? filler->words.items[k] : 0;
}

// The constants come from a table, which the optimizer drops where it can read it, and a loop clears the
// rest.
static void store_constants(Filler *filler) {
  Lower *lower = filler->lower;
  const Type *type = filler->place.type, *element = type_innermost(type);
  const Type *unit = is_scalar(element) ? element : type_scalar(type->align == 2 ? TYPE_U32 : TYPE_U16);
  uint32_t given = ((uint32_t)filler->words.count + unit->words - 1) / unit->words,
           all = type->words / unit->words;
  if (given) {
    IrObject *table = ir_new_object(lower->program, STORAGE_HIDDEN, "table", unit->scalar, given);
    table->at = lower->context.at;
    table->read_only = true;
    VEC_EACH (word, filler->words) VEC_PUSH(lower->arena, table->initial, *word);
    const Type *head = type_array(lower->arena, unit, (int32_t)given);
    assign_value(lower, part(filler, head, 0), object_place(lower, table, head));
  }
  fill_place(lower, part(filler, type_array(lower->arena, unit, (int32_t)(all - given)), given * unit->words),
             integer_constant(lower->context.at, 0));
}

void initialize(Lower *lower, Value place, Node *initializer, bool at_power_on) {
  // What no PE could hold is left for the back end to report.
  if (place.type->words > 4 * MEMORY_WORDS) return;
  bool is_table = initializer->kind == NODE_WALK && place.type->kind == KIND_ARRAY;
  bool is_list = initializer->kind == NODE_LIST && !is_scalar(place.type);
  // The compiler rounds to nearest, which a kernel that sets the mode may not want.
  Filler filler = {.lower = lower,
                   .place = place,
                   .computes = (at_power_on || is_table) && (place.is_read_only || !lower->sets_rounding)};
  if (is_table) {
    unit_extension(lower->unit, initializer->at, "a loop as an array's initializer");
    put_table(&filler, initializer, 0, &(uint32_t){0});
  } else if (is_list) {
    put_list(&filler, place.type, 0, initializer);
  } else if (is_scalar(place.type)) {
    put_number(&filler, place.type, 0, initializer);
  } else {
    put_value(&filler, initializer);
  }
  bool has_constants = is_table || is_list || !filler.late.count;
  if (has_constants && at_power_on)
    preset(&filler);
  else if (has_constants)
    store_constants(&filler);
  emit_block(lower, &filler.late);
}

int64_t initializer_count(Lower *lower, Node *initializer, const Type *element) {
  int64_t low, high;
  if (initializer->kind == NODE_WALK)
    return !constant_range(lower, loop_range(initializer->items.items[0]), &low, &high) ? NO_INDEX
           : high > low                                                                 ? high - low
                                                                                        : 0;
  if (initializer->kind != NODE_LIST) return NO_INDEX;
  int64_t count = (int64_t)initializer->items.count;
  if (!count || initializer->items.items[0]->kind == NODE_LIST || !element->words) return count;
  int64_t each = element->words / type_innermost(element)->words;
  return (count + each - 1) / each;
}
