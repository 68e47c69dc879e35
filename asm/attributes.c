// Checks and reads attributes and fields.
#include "assembler.h"

static const AttributeRule *find_rule(const AttributeRule *rules, const char *name) {
  while (rules->name && !string_equal(rules->name, name)) rules++;
  return rules->name ? rules : NULL;
}

static void report_unknown(Assembler *assembler, const Statement *owner, const AsmAttribute *attribute,
                           const AttributeRule *rules) {
  Text known = {.arena = assembler->arena};
  for (const AttributeRule *rule = rules; rule->name; rule++)
    text_printf(&known, "%s%s", rule == rules ? "" : ", ", rule->name);
  say_error(assembler->diagnostics, CODE_UNKNOWN_ATTRIBUTE, attribute->at,
            "unknown attribute '%s': here `%s` takes %s", attribute->name, owner->keyword,
            known.length ? text_string(&known) : "none");
}

static bool check_values(Assembler *assembler, const AsmAttribute *attribute, const AttributeRule *rule) {
  if (attribute->values.count >= rule->least && attribute->values.count <= rule->most) return true;
  const char *range = rule->least == rule->most ? "" : arena_printf(assembler->arena, "%d to ", rule->least);
  say_error(assembler->diagnostics, CODE_WRONG_NUMBER_OF_VALUES, attribute->at,
            "wrong number of values: '%s' takes %s%d, not %zu", rule->name, range, rule->most,
            attribute->values.count);
  return false;
}

bool attributes_check(Assembler *assembler, const Statement *owner, AsmAttributes attributes,
                      const AttributeRule *rules) {
  VEC_EACH (attribute, attributes) {
    const AttributeRule *rule = find_rule(rules, attribute->name);
    if (!rule) {
      report_unknown(assembler, owner, attribute, rules);
      return false;
    }
    if (attribute_find(attributes, attribute->name) != attribute) {
      say_error(assembler->diagnostics, CODE_GIVEN_TWICE, attribute->at, "'%s' is given twice; remove one",
                attribute->name);
      return false;
    }
    if (!check_values(assembler, attribute, rule)) return false;
  }
  for (const AttributeRule *rule = rules; rule->name; rule++) {
    if (!rule->required || attribute_find(attributes, rule->name)) continue;
    say_error(assembler->diagnostics, CODE_MISSING_ATTRIBUTE, owner->at,
              "missing attribute: this `%s` needs '%s'", owner->keyword, rule->name);
    return false;
  }
  return true;
}

const AsmAttribute *attribute_find(AsmAttributes attributes, const char *name) {
  VEC_EACH (attribute, attributes)
    if (string_equal(attribute->name, name)) return attribute;
  return NULL;
}

const AsmValue *attribute_value(AsmAttributes attributes, const char *name) {
  const AsmAttribute *attribute = attribute_find(attributes, name);
  return attribute ? attribute->values.items : NULL;
}

int64_t attribute_integer(Assembler *assembler, AsmAttributes attributes, const char *name, int64_t low,
                          int64_t high, int64_t if_absent) {
  const AsmValue *value = attribute_value(attributes, name);
  return value ? asm_value_integer(assembler, value, low, high) : if_absent;
}

const char *attribute_arch(Assembler *assembler, AsmAttributes attributes) {
  const AsmValue *value = attribute_value(attributes, "arch");
  const char *usual = machine_find(NULL)->name, *arch = value ? asm_value_string(assembler, value) : usual;
  if (value && !machine_find(arch))
    say_error(assembler->diagnostics, CODE_UNKNOWN_ARCHITECTURE, value->at,
              "unknown architecture '%s'; the usual one is %s", arch, usual);
  return arch;
}
