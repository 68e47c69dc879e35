// Finds the facts at the start of each block, by forward data flow.
#include "backend/scopes/facts.h"

#include "ir/scopes.h"
#include "isa/compute.h"

#include <string.h>

// ---- Formulas

static uint32_t wrapped(uint32_t value, int words) {
  return words == 1 ? (uint32_t)(int16_t)value : value;
}

Formula formula_add(Formula a, Formula b, uint32_t factor_of_b, int words) {
  Formula sum = {a.is_known && b.is_known, .addend = wrapped(a.addend + factor_of_b * b.addend, words)};
  FormulaTerm terms[2 * FORMULA_TERMS];
  size_t count = 0;
  for (int k = 0; k < 2 * FORMULA_TERMS; k++) {
    FormulaTerm term = k < FORMULA_TERMS ? a.terms[k] : b.terms[k - FORMULA_TERMS];
    term.factor = wrapped(term.factor * (k < FORMULA_TERMS ? 1 : factor_of_b), words);
    if (!term.factor) continue;
    if (count == FORMULA_TERMS) return (Formula){0};
    terms[count++] = term;
  }
  memcpy(sum.terms, terms, count * sizeof *terms);
  return sum.is_known ? sum : (Formula){0};
}

static bool is_constant(const Formula *formula) {
  return formula->is_known && !formula->terms[0].factor;
}

static Formula scaled(Formula formula, uint32_t factor, int words) {
  return formula_add(constant_formula(0), formula, factor, words);
}

static bool is_register(const Formula *formula, uint32_t number) {
  Formula plain = place_formula(false, number);
  return formulas_equal(formula, &plain);
}

// Floats depend on the rounding mode, and a division may fail.
static Formula fold(Opcode opcode, Formula a, Formula b) {
  const OpInfo *info = &isa_ops[opcode];
  if (!is_constant(&a) || !is_constant(&b) || type_is_float(info->source) ||
      type_is_float(info->destination) || info->cost == COST_IDIV16 || info->cost == COST_IDIV32)
    return (Formula){0};
  uint32_t left = isa_operand_words(opcode, SLOT_A) == 1 ? (uint16_t)a.addend : a.addend;
  uint32_t right = isa_operand_words(opcode, SLOT_B) == 1 ? (uint16_t)b.addend : b.addend;
  return constant_formula(isa_compute(opcode, ROUND_NEAREST, left, right, 0));
}

static Formula operate(Opcode opcode, Formula a, Formula b) {
  int words = type_words(isa_ops[opcode].destination);
  switch (opcode) {
  case OP_ADD16:
  case OP_ADD32: return formula_add(a, b, 1, words);
  case OP_SUB16:
  case OP_SUB32: return formula_add(a, b, UINT32_MAX, words);
  case OP_IMUL16:
  case OP_IMUL32:
    return is_constant(&b)   ? scaled(a, b.addend, words)
           : is_constant(&a) ? scaled(b, a.addend, words)
                             : (Formula){0};
  case OP_SLL16: return is_constant(&b) && b.addend < 16 ? scaled(a, 1U << b.addend, words) : (Formula){0};
  case OP_MERGE32:
    if (is_register(&b, b.terms[0].place) && is_register(&a, b.terms[0].place + 1U)) return b;
    return fold(opcode, a, b);
  default: return fold(opcode, a, b);
  }
}

// ---- Facts

Formula fact_about(const Facts *facts, const void *about) {
  for (size_t k = facts->count; k-- > 0;)
    if (facts->list[k].about == about) return facts->list[k].formula;
  return (Formula){0};
}

static void drop(Facts *facts, size_t k) {
  memmove(&facts->list[k], &facts->list[k + 1], (--facts->count - k) * sizeof *facts->list);
}

static void learn(Facts *facts, const void *about, Formula formula, int words) {
  for (size_t k = facts->count; k-- > 0;)
    if (facts->list[k].about == about) drop(facts, k);
  if (!formula.is_known) return;
  if (facts->count == MOST_FACTS) drop(facts, 0);
  facts->list[facts->count++] = (Fact){about, words, scaled(formula, 1, words)};
}

static bool reads(const Fact *fact, bool in_memory, uint32_t first, uint32_t end) {
  for (const FormulaTerm *term = fact->formula.terms; term < fact->formula.terms + FORMULA_TERMS; term++)
    if (term->factor && term->in_memory == in_memory && term->place < end &&
        term->place + (uint32_t)fact->words > first)
      return true;
  return false;
}

static void overwrite(Facts *facts, bool in_memory, uint32_t first, uint32_t words) {
  for (size_t k = facts->count; k-- > 0;)
    if (reads(&facts->list[k], in_memory, first, first + words)) drop(facts, k);
}

static size_t scope_depth(const IrScope *scope) {
  size_t depth = 0;
  for (; scope; scope = scope->outer) depth++;
  return depth;
}

// The names that both ways have, and any blur that either has.
static const IrMark *common_mark(Arena *arena, const IrMark *a, const IrMark *b) {
  if (a->scope == b->scope && (a->blur || !b->blur)) return a;
  IrMark both = {a->scope, STOP_NEVER, a->blur ? a->blur : b->blur};
  const IrScope *other = b->scope;
  for (size_t depth = scope_depth(a->scope), other_depth = scope_depth(other); both.scope != other;) {
    bool is_deeper = depth >= other_depth;
    *(is_deeper ? &both.scope : &other) = (is_deeper ? both.scope : other)->outer;
    --*(is_deeper ? &depth : &other_depth);
  }
  return both.scope == a->scope && both.blur == a->blur ? a : arena_copy(arena, &both, sizeof both);
}

// True if `facts` changed.
static bool meet(Arena *arena, Facts *facts, const Facts *other) {
  size_t count = facts->count;
  const IrMark *mark = facts->mark;
  for (size_t k = facts->count; k-- > 0;) {
    Formula formula = fact_about(other, facts->list[k].about);
    if (!formulas_equal(&formula, &facts->list[k].formula)) drop(facts, k);
  }
  facts->mark = common_mark(arena, mark, other->mark);
  return facts->count != count || facts->mark != mark;
}

// ---- Cues

static bool is_own_slot(const FactFinder *finder, const IrObject *object) {
  return object && table_get(&finder->slots, &object->id, sizeof object->id);
}

static Formula evaluate(const FactWalk *walk, const CodeCue *cue) {
  const FactFinder *finder = walk->finder;
  Formula stack[CUE_STACK] = {0};
  size_t depth = 0;
  VEC_EACH (term, cue->terms) {
    int operands = term->temp ? 0 : cue_term_operands(term->term);
    if (operands < 0 || (size_t)operands > depth || depth == CUE_STACK) return (Formula){0};
    Formula *first = &stack[depth -= (size_t)operands], value = {0};
    Opcode opcode = (Opcode)term->term.value;
    if (term->temp) {
      if (!term->temp->is_lost && !term->temp->is_hidden && !term->temp->home)
        value = fact_about(walk->facts, term->temp);
    } else if (term->term.kind == TERM_REGISTER) {
      value = place_formula(false, term->term.value);
    } else if (term->term.kind == TERM_NUMBER) {
      const Datum *datum = term->object ? datum_of(finder->backend, term->object) : NULL;
      if (!datum || datum->used) value = constant_formula(term->term.value + (datum ? datum->address : 0));
    } else if (opcode == OP_LD16 || opcode == OP_LD32) {
      if (is_own_slot(finder, term[-1].object) && is_constant(first))
        value = place_formula(true, first->addend);
    } else if (operands <= 2) {
      value = operate(opcode, first[0], operands == 2 ? first[1] : constant_formula(0));
    }
    stack[depth++] = value;
  }
  return depth == 1 ? stack[0] : (Formula){0};
}

static void settle(FactWalk *walk, const Instr *instr) {
  size_t kept = 0;
  VEC_EACH (early, walk->early)
    if (*early != instr) walk->early.items[kept++] = *early;
  walk->early.count = kept;
  if (instr->early_result)
    learn(walk->facts, instr->early_result, fact_about(walk->facts, instr),
          type_words(instr->early_result->type));
  learn(walk->facts, instr, (Formula){0}, 1);
}

void walk_pass_cue(FactWalk *walk, const CodeCue *cue) {
  if (cue->kind == CUE_MARK) {
    walk->facts->mark = cue->mark;
    walk->facts->at = cue->at;
  } else if (cue->kind == CUE_SETTLED) {
    settle(walk, cue->instr);
  } else if (cue->kind == CUE_KEEP || cue->kind == CUE_HINT) {
    Formula formula = evaluate(walk, cue);
    if (formula.is_known || cue->kind == CUE_KEEP)
      learn(walk->facts, cue->temp, formula, type_words(cue->temp->type));
  }
}

// ---- Instructions

static void join_sides(FactWalk *walk) {
  if (walk->is_split) meet(walk->finder->arena, &walk->sides[0], &walk->sides[1]);
  walk->is_split = false;
  walk->facts = &walk->sides[0];
}

// A guarded comparison changes what the guards after it mean.
void walk_enter(FactWalk *walk, const Instr *instr) {
  if (!instr_is_predicated(instr) || walk->has_new_predicate) join_sides(walk);
  walk->has_new_predicate = instr->args[SLOT_D].kind == ARG_PREDICATE;
  if (!instr_is_predicated(instr)) return;
  if (!walk->is_split) walk->sides[1] = walk->sides[0];
  walk->is_split = true;
  walk->facts = &walk->sides[instr->guard == GUARD_FALSE];
}

static Formula result_place(const FactWalk *walk, const Instr *instr) {
  const Arg *d = &instr->args[SLOT_D];
  if (d->kind == ARG_REGISTER) return place_formula(false, (uint32_t)d->reg->number);
  if (d->kind != ARG_MEMORY || !is_own_slot(walk->finder, d->object)) return (Formula){0};
  return place_formula(true, datum_of(walk->finder->backend, d->object)->address);
}

void walk_overwrite(FactWalk *walk, const Instr *instr) {
  const Arg *d = &instr->args[SLOT_D];
  Formula place = result_place(walk, instr);
  if (place.is_known)
    overwrite(walk->facts, place.terms[0].in_memory, place.terms[0].place,
              d->kind == ARG_REGISTER ? (uint32_t)type_words(d->reg->type) : d->object->words);
  for (uint32_t number = 0; instr->callee && number < REGISTER_COUNT; number++)
    if (instr->callee->clobbers >> number & 1) overwrite(walk->facts, false, number, 1);
}

void walk_assign(FactWalk *walk, Instr *instr) {
  const IrTemp *temp = instr->is_early ? instr->early_result : instr->assigns;
  if (instr->is_early) VEC_PUSH(walk->finder->arena, walk->early, instr);
  if (temp)
    learn(walk->facts, instr->is_early ? (const void *)instr : temp, result_place(walk, instr),
          type_words(temp->type));
}

void walk_start(FactWalk *walk, const FactFinder *finder, const Block *block) {
  const Facts *start = finder->starts[block->index];
  walk->finder = finder;
  walk->is_split = walk->has_new_predicate = false;
  walk->early.count = 0;
  walk->facts = &walk->sides[0];
  if (start) {
    memcpy(walk->facts, start, offsetof(Facts, list) + start->count * sizeof(Fact));
    return;
  }
  const IrFunction *function = finder->routine->function;
  *walk->facts = (Facts){arena_copy(finder->arena, &(IrMark){.scope = function->scope}, sizeof(IrMark)),
                         .at = function->at};
}

// ---- Routines

static void walk_block(FactWalk *walk, const FactFinder *finder, const Block *block) {
  walk_start(walk, finder, block);
  EACH_INSTR (instr, block) {
    if (instr->role != ROLE_CODE) continue;
    walk_enter(walk, instr);
    VEC_EACH (cue, instr->before) walk_pass_cue(walk, *cue);
    walk_overwrite(walk, instr);
    walk_assign(walk, instr);
    VEC_EACH (cue, instr->after) walk_pass_cue(walk, *cue);
  }
  join_sides(walk);
  while (walk->early.count) settle(walk, walk->early.items[0]);
  if (block->yields) overwrite(walk->facts, false, 0, REGISTER_COUNT);
}

// Facts at a start only ever become fewer, so each gets just the room that it first needs.
static bool flow_into(FactFinder *finder, const Block *block, const Facts *facts) {
  Facts **start = &finder->starts[block->index];
  if (*start) return meet(finder->arena, *start, facts);
  *start = arena_copy(finder->arena, facts, offsetof(Facts, list) + facts->count * sizeof(Fact));
  return true;
}

FactFinder find_facts(Backend *backend, Arena *arena, const Routine *routine) {
  FactFinder finder = {backend, routine, arena, .starts = ARENA_ARRAY(arena, Facts *, routine->blocks.count)};
  VEC_EACH (reg, routine->regs)
    if ((*reg)->home) table_put(arena, &finder.slots, &(*reg)->home->id, sizeof(uint32_t), *reg);
  FactWalk *walk = ARENA_NEW(arena, FactWalk);
  bool *is_stale = ARENA_ARRAY(arena, bool, routine->blocks.count);
  walk_start(walk, &finder, routine->blocks.items[0]);
  is_stale[0] = flow_into(&finder, routine->blocks.items[0], walk->facts);
  for (bool goes_on = true; goes_on;) {
    goes_on = false;
    EACH_BLOCK (block, routine) {
      if (!is_stale[block->index]) continue;
      is_stale[block->index] = false;
      walk_block(walk, &finder, block);
      for (int k = 0; k < 2 && block->leads_to[k]; k++)
        if (flow_into(&finder, block->leads_to[k], walk->facts))
          goes_on = is_stale[block->leads_to[k]->index] = true;
    }
  }
  return finder;
}

// ---- Threads

static void note_assignment(const Routine **assigners, const Routine *routine, IrTemp *temp) {
  if (!temp || temp->home) return;
  const Routine *other = assigners[temp->id];
  temp->is_hidden |= other && other != routine && (other->is_thread || routine->is_thread);
  assigners[temp->id] = routine;
}

static void note_keeps(const Routine **assigners, const Routine *routine, CodeCues cues) {
  VEC_EACH (cue, cues) {
    if ((*cue)->kind != CUE_KEEP) continue;
    note_assignment(assigners, routine, (*cue)->temp);
    (*cue)->temp->is_hidden |= (*cue)->temp->home != NULL;
  }
}

void hide_temps_of_several_threads(const Backend *backend) {
  const Routine **assigners = ARENA_ARRAY(backend->arena, const Routine *, backend->program->temps.count);
  EACH_ROUTINE (routine, backend)
    EACH_BLOCK (block, routine)
      EACH_INSTR (instr, block) {
        note_assignment(assigners, routine, instr->assigns);
        note_keeps(assigners, routine, instr->before);
        note_keeps(assigners, routine, instr->after);
      }
}
