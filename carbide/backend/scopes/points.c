// Walks the finished code in the listing's order, and adds a point wherever the scope, the line or the
// formula of a name in scope changes. Each mark at which a debugger may stop gets a point of its own, even if
// its statement has no code left. So one instruction can have several, each with the values that its line
// sees.
#include "backend/scopes/points.h"

#include "backend/scopes/facts.h"
#include "ir/scopes.h"

// An entry of the tables.
typedef struct Numbered {
  const IrScope *scope;
  int32_t number;
  Formula formula;                // as the points so far leave it
  struct Numbered *moving, *root; // the innermost of its scope that is not fixed, and the outermost
  struct Numbered *outer;
} Numbered;

typedef struct Describer {
  Backend *backend;
  Arena arena;
  Scopes scopes;
  Table numbered, files;
  FactWalk walk;
  uint32_t instruction, probe; // the numbers of the next ones
  bool has_kept;               // a CUE_KEEP has been passed since the last instruction
} Describer;

static SourceLine line_of(Describer *describer, Location at) {
  if (!at.source) return (SourceLine){0};
  uint32_t *number = table_find(&describer->files, at.source->path);
  if (!number) {
    table_set(&describer->arena, &describer->files, at.source->path,
              number = ARENA_NEW(&describer->arena, uint32_t));
    *number = (uint32_t)describer->scopes.files.count;
    VEC_PUSH(describer->backend->arena, describer->scopes.files, at.source->path);
  }
  return (SourceLine){*number, (uint32_t)location_line(at)};
}

// ---- The formula of a name. Without a `walk`, it is one that holds everywhere.

static bool is_unsettled(const FactWalk *walk, const IrTemp *temp, const IrObject *object) {
  for (const IrBlur *blur = walk ? walk->facts->mark->blur : NULL; blur; blur = blur->outer) {
    if (blur->is_total) return true;
    VEC_EACH (changed, blur->temps)
      if (*changed == temp) return true;
    VEC_EACH (changed, blur->objects)
      if (!temp && (!*changed || !object || ir_may_overlap(*changed, object))) return true;
  }
  for (size_t k = 0; walk && k < walk->early.count && (!temp || object); k++) {
    const Arg *d = &walk->early.items[k]->args[SLOT_D];
    const IrObject *written = d->desc && d->desc->kind <= DESCRIPTOR_WALK ? d->desc->object : d->object;
    if ((d->kind == ARG_MEMORY || d->desc) && (!written || !object || ir_may_overlap(written, object)))
      return true;
  }
  return false;
}

static Formula address_of(Backend *backend, const IrObject *object, uint32_t offset) {
  const Datum *datum = datum_of(backend, object);
  return datum->used ? constant_formula(datum->address + offset) : (Formula){0};
}

static Formula contents_of(Backend *backend, const IrObject *object, uint32_t offset) {
  Formula address = address_of(backend, object, offset);
  return address.is_known ? place_formula(true, address.addend) : address;
}

static Formula value_formula(Backend *backend, const FactWalk *walk, IrExpr *value) {
  value = ir_bare(value);
  // The index of a long loop counts in 32 bits, and the source sees the low half.
  if (value->kind == EXPR_OP && value->op == IR_CONVERT && value->type == TYPE_I16 &&
      value->args[0]->type == TYPE_I32)
    value = value->args[0];
  if (value->kind == EXPR_CONST) return constant_formula(value->bits);
  if (value->kind == EXPR_LOAD && value->place.object && value->place.offset->kind == EXPR_CONST)
    return is_unsettled(walk, NULL, value->place.object)
               ? (Formula){0}
               : contents_of(backend, value->place.object, value->place.offset->bits);
  const IrTemp *temp = value->kind == EXPR_TEMP ? value->temp : NULL;
  if (temp && temp->cell)
    return is_unsettled(walk, NULL, temp->cell) ? (Formula){0} : contents_of(backend, temp->cell, 0);
  if (!temp || temp->is_lost || temp->is_hidden || is_unsettled(walk, temp, temp->home)) return (Formula){0};
  if (temp->home) return contents_of(backend, temp->home, 0);
  return walk ? fact_about(walk->facts, temp) : (Formula){0};
}

static Formula formula_of(Backend *backend, const FactWalk *walk, const IrScope *scope) {
  if (!scope->value) return (Formula){0};
  Formula formula = value_formula(backend, walk, scope->value);
  if (scope->kind == ENTRY_VALUE)
    return formula_add(constant_formula(0), formula, 1, type_words(scope->value->type));
  if (is_unsettled(walk, NULL, scope->object)) return (Formula){0};
  Formula address =
      formula_add(scope->object ? address_of(backend, scope->object, 0) : constant_formula(0), formula, 1, 1);
  address.addend &= UINT16_MAX;
  return address;
}

// ---- Entries

static Numbered *find_numbered(const Describer *describer, const IrScope *scope) {
  uintptr_t key = (uintptr_t)scope;
  return table_get(&describer->numbered, &key, sizeof key);
}

static Numbered *number_scope(Describer *describer, const IrScope *scope, bool is_global) {
  Backend *backend = describer->backend;
  while (scope && scope->kind == ENTRY_GAP) scope = scope->outer;
  Numbered *numbered = scope ? find_numbered(describer, scope) : NULL;
  if (numbered || !scope) return numbered;
  Numbered *outer = number_scope(describer, scope->outer, is_global);
  ScopeEntry entry = {
      scope->kind, scope->name,       outer ? outer->number : NO_INDEX,
      scope->type, scope->has_length, .at = outer ? line_of(describer, scope->at) : (SourceLine){0}};
  bool is_constant = scope->kind == ENTRY_VALUE && scope->value && scope->value->kind == EXPR_CONST;
  if (is_constant || is_global || backend->program->keeps_all) entry.fixed = formula_of(backend, NULL, scope);
  numbered = ARENA_NEW(&describer->arena, Numbered);
  *numbered = (Numbered){scope, (int32_t)describer->scopes.entries.count, .outer = outer,
                         .moving = entry_moves(&entry) ? numbered
                                   : outer             ? outer->moving
                                                       : NULL,
                         .root = outer ? outer->root : numbered};
  VEC_PUSH(backend->arena, describer->scopes.entries, entry);
  uintptr_t key = (uintptr_t)scope;
  table_put(&describer->arena, &describer->numbered, &key, sizeof key, numbered);
  return numbered;
}

// ---- Points

static void change(Describer *describer, ScopePoint *point, Numbered *entry, Formula formula) {
  if (formulas_equal(&entry->formula, &formula)) return;
  entry->formula = formula;
  VEC_PUSH(describer->backend->arena, point->changes, (FormulaChange){(uint32_t)entry->number, formula});
}

static bool says_the_same(const ScopePoint *last, const ScopePoint *point) {
  return !point->stop && !point->changes.count && last->kind == POINT_BEFORE && point->kind != POINT_PROBE &&
         last->is_guarded == point->is_guarded && last->scope == point->scope &&
         last->at.file == point->at.file && last->at.line == point->at.line;
}

static void add_point(Describer *describer, PointKind kind, PointStop stop, Location at) {
  Backend *backend = describer->backend;
  const FactWalk *walk = &describer->walk;
  Numbered *innermost = number_scope(describer, walk->facts->mark->scope, false);
  ScopePoint point = {describer->instruction,
                      kind,
                      stop,
                      walk->is_split,
                      innermost ? innermost->number : NO_INDEX,
                      line_of(describer, at),
                      .probe = kind == POINT_PROBE ? describer->probe : 0};
  Numbered *entry = innermost ? innermost->moving : NULL;
  for (int left = FOLLOWED_ENTRIES; entry && left; left--, entry = entry->outer ? entry->outer->moving : NULL)
    change(describer, &point, entry, formula_of(backend, walk, entry->scope));
  const IrObject *link = walk->finder->routine->link;
  if (innermost)
    change(describer, &point, innermost->root, link ? contents_of(backend, link, 0) : (Formula){0});
  const Scopes *scopes = &describer->scopes;
  if (!scopes->points.count || !says_the_same(&scopes->points.items[scopes->points.count - 1], &point))
    VEC_PUSH(backend->arena, describer->scopes.points, point);
}

// An early instruction runs while the source is still at an earlier line.
static Location place_of(const Describer *describer, const Instr *instr) {
  bool has_own =
      instr->at.source && !instr->is_early && !ir_is_in_library(describer->backend->program, instr->at);
  return has_own ? instr->at : describer->walk.facts->at;
}

// The probes between two instructions, from `*next` on. Each has its point where its statement's mark is
// passed.
typedef struct Gap {
  Instr *const *next, *const *end;
  bool leads_on; // whatever passes here comes to the second instruction
} Gap;

static const Instr *next_probe(Gap *gap) {
  while (gap->next < gap->end && (*gap->next)->role != ROLE_PROBE) gap->next++;
  return gap->next < gap->end ? *gap->next : NULL;
}

static const IrCue *own_mark(const Instr *probe) {
  const IrCue *last = NULL;
  VEC_EACH (cue, probe->probe->cues)
    if ((*cue)->kind == CUE_MARK) last = *cue;
  return last;
}

static void add_probe_point(Describer *describer, Gap *gap, PointStop stop) {
  add_point(describer, POINT_PROBE, stop, (*gap->next++)->at);
  describer->probe++;
}

// A block with no instruction has lost its cues, but the statement still has its mark.
static void pass_unmarked_probe(Describer *describer, Gap *gap) {
  Facts *facts = describer->walk.facts, before = *facts;
  const IrCue *cue = own_mark(*gap->next);
  if (cue && cue->mark == facts->mark) cue = NULL;
  if (cue) facts->mark = cue->mark;
  if (describer->has_kept) facts->count = 0;
  add_probe_point(describer, gap, cue ? cue->mark->stop : STOP_NEVER);
  *facts = before;
}

static bool has_later_probe(Gap gap, const IrMark *mark) {
  for (const Instr *probe; (probe = next_probe(&gap)); gap.next++)
    if (own_mark(probe) && own_mark(probe)->mark == mark) return true;
  return false;
}

static void pass_cues(Describer *describer, CodeCues cues, Gap *gap) {
  VEC_EACH (each, cues) {
    const CodeCue *cue = *each;
    walk_pass_cue(&describer->walk, cue);
    describer->has_kept |= cue->kind == CUE_KEEP;
    if (cue->kind != CUE_MARK) continue;
    if (has_later_probe(*gap, cue->mark)) {
      while (!own_mark(next_probe(gap)) || own_mark(*gap->next)->mark != cue->mark)
        pass_unmarked_probe(describer, gap);
      add_probe_point(describer, gap, cue->mark->stop);
    } else if (cue->mark->stop && (next_probe(gap) || gap->leads_on)) {
      add_point(describer, next_probe(gap) ? POINT_PROBE : POINT_BEFORE, cue->mark->stop, cue->at);
    }
  }
}

static void end_gap(Describer *describer, Gap *gap) {
  while (next_probe(gap)) pass_unmarked_probe(describer, gap);
  describer->has_kept = false;
}

static Guard guard_of(const Instr *instr) {
  return instr && instr_is_predicated(instr) ? instr->guard : GUARD_NONE;
}

static Gap gap_from(const Block *block, size_t position) {
  Instr *const *code = block->code.items, *const *end = code + block->code.count;
  Gap gap = {code + position, .end = code + position};
  while (gap.end < end && (*gap.end)->role != ROLE_CODE) gap.end++;
  gap.leads_on = gap.end < end && guard_of(*gap.end) == guard_of(position ? code[position - 1] : NULL);
  return gap;
}

// A statement that has run early may have its mark after the block's last instruction. It stops before that
// one instead, where none of its values is known.
static void add_late_stops(Describer *describer, CodeCues cues) {
  Facts *facts = describer->walk.facts, before = *facts;
  const CodeCue *last = NULL;
  VEC_EACH (cue, cues) {
    if ((*cue)->kind == CUE_MARK) last = *cue;
    if ((*cue)->kind != CUE_SETTLED || !last || !last->mark->stop) continue;
    facts->mark = &(IrMark){last->mark->scope, .blur = &(IrBlur){.is_total = true}};
    add_point(describer, POINT_BEFORE, last->mark->stop, last->at);
    *facts = before;
    last = NULL;
  }
}

static void describe_instr(Describer *describer, Instr *instr, Gap *before, Gap *after) {
  FactWalk *walk = &describer->walk;
  walk_enter(walk, instr);
  before->leads_on = true;
  pass_cues(describer, instr->before, before);
  end_gap(describer, before);
  if (!after->leads_on && !next_probe(after)) add_late_stops(describer, instr->after);
  add_point(describer, POINT_BEFORE, STOP_NEVER, place_of(describer, instr));
  walk_overwrite(walk, instr);
  if (instr->callee || instr_is_vector(instr))
    add_point(describer, POINT_INSIDE, STOP_NEVER, place_of(describer, instr));
  walk_assign(walk, instr);
  describer->instruction++;
  pass_cues(describer, instr->after, after);
}

static void describe_block(Describer *describer, const FactFinder *finder, const Block *block) {
  if (!block->code.count) return;
  walk_start(&describer->walk, finder, block);
  Gap gap = gap_from(block, 0);
  for (size_t k = 0; k < block->code.count; k++) {
    if (block->code.items[k]->role != ROLE_CODE) continue;
    Gap after = gap_from(block, k + 1);
    describe_instr(describer, block->code.items[k], &gap, &after);
    gap = after;
  }
  end_gap(describer, &gap);
}

Scopes describe_scopes(Backend *backend, size_t *instructions) {
  const IrProgram *program = backend->program;
  Describer *describer = ARENA_NEW(backend->arena, Describer);
  describer->backend = backend;
  describer->scopes.keeps_all = program->keeps_all;
  VEC_EACH (type, program->types) VEC_PUSH(backend->arena, describer->scopes.types, *type);
  hide_temps_of_several_threads(backend);
  number_scope(describer, program->globals, true);
  describer->scopes.globals = (uint32_t)describer->scopes.entries.count;
  for (size_t i = 0; i < backend->routines.count; i++) {
    const Routine *routine = routine_at(backend, i);
    FactFinder finder = find_facts(backend, &describer->arena, routine);
    EACH_BLOCK (block, routine) describe_block(describer, &finder, block);
  }
  arena_free(&describer->arena);
  *instructions = describer->instruction;
  return describer->scopes;
}
