// An attribute on a function is only a default: one on the calling statement wins over it.
#include "lower/attributes.h"

#include "lower/report.h"
#include "lower/values/constants.h"

void apply_attribute(Lower *lower, AstNode *attribute, bool is_default) {
  int64_t key = attribute->integer, value;
  if (key >= ATTRIBUTE_COUNT || !constant_integer(lower, attribute->left, "an attribute's value", &value))
    return;
  if (key == ATTRIBUTE_DOT_ID && (value < 0 || value >= (int64_t)COUNT_OF(lower->accumulators))) {
    lower_error(lower, CODE_NO_SUCH_RESOURCE, attribute->at, "no such accumulator: 'dot.id' is 0 to 3");
    return;
  }
  AttributeSet *attributes = &lower->context.inherited.attributes;
  if (is_default && attributes->given >> key & 1) return;
  attributes->values[key] = key == ATTRIBUTE_DOT_ID ? (int)value : value != 0;
  if (!is_default) attributes->given |= 1U << key;
}
