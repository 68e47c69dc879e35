// The listing's cues. Most that the passes have left keep a value that no check reads, so we first find the
// temps that are needed, and number them.
#include "backend/cues.h"
#include "backend/emit/emit.h"

typedef void CueVisitor(Emitter *emitter, const CodeCue *cue);

static void visit_cues(Emitter *emitter, CueVisitor *visit) {
  EACH_ROUTINE (routine, emitter->backend)
    EACH_BLOCK (block, routine)
      EACH_INSTR (instr, block) {
        VEC_EACH (cue, instr->before) visit(emitter, *cue);
        VEC_EACH (cue, instr->after) visit(emitter, *cue);
      }
}

static bool has_address(Emitter *emitter, const IrObject *object) {
  return datum_of(emitter->backend, object)->used;
}

static bool can_be_evaluated(Emitter *emitter, const CodeCue *cue) {
  VEC_EACH (term, cue->terms) {
    const IrObject *object = term->temp ? term->temp->home : term->object;
    if (object ? !has_address(emitter, object) : term->temp && term->temp->is_lost) return false;
  }
  return true;
}

// ---- Which temps are kept

static void survey_cue(Emitter *emitter, const CodeCue *cue) {
  emitter->cues.has_unset |= cue->kind == CUE_UNSET;
  if (cue->kind == CUE_UNSET_REGISTER) emitter->cues.starts_unset[cue->temp->id] = true;
  if (cue->kind != CUE_KEEP) return;
  cue->temp->is_lost |= !can_be_evaluated(emitter, cue);
  VEC_PUSH(emitter->backend->arena, emitter->cues.keeps[cue->temp->id], (CodeCue *)cue);
}

static void need_temps(Emitter *emitter, const CodeCue *cue) {
  CueEmitter *cues = &emitter->cues;
  VEC_EACH (term, cue->terms) {
    const IrTemp *temp = term->temp;
    if (!temp || temp->home || cues->numbers[temp->id]) continue;
    VEC_PUSH(emitter->backend->arena, cues->needed, temp);
    cues->numbers[temp->id] = (uint32_t)cues->needed.count;
  }
}

static void need_for_check(Emitter *emitter, const CodeCue *cue) {
  if (cue->kind == CUE_INDEX && can_be_evaluated(emitter, cue)) need_temps(emitter, cue);
}

static Location operation_place(const Instr *instr) {
  return instr->origin ? *instr->origin : instr->at;
}

static bool gives_float(const Instr *instr) {
  return type_is_float(isa_ops[instr->opcode].destination);
}

// The library matters only where it computes with floats.
static bool is_library_float(const IrProgram *program, const Instr *instr) {
  return gives_float(instr) && ir_is_in_library(program, operation_place(instr));
}

void prepare_cues(Emitter *emitter) {
  Backend *backend = emitter->backend;
  CueEmitter *cues = &emitter->cues;
  cues->numbers = ARENA_ARRAY(backend->arena, uint32_t, backend->program->temps.count);
  cues->keeps = ARENA_ARRAY(backend->arena, CodeCues, backend->program->temps.count);
  cues->starts_unset = ARENA_ARRAY(backend->arena, bool, backend->program->temps.count);
  visit_cues(emitter, survey_cue);
  visit_cues(emitter, need_for_check);
  for (size_t k = 0; k < cues->needed.count; k++)
    VEC_EACH (keep, cues->keeps[cues->needed.items[k]->id])
      if (!(*keep)->temp->is_lost) need_temps(emitter, *keep);
  EACH_ROUTINE (routine, backend)
    EACH_BLOCK (block, routine)
      EACH_INSTR (instr, block)
        cues->has_library |= instr->role == ROLE_CODE && is_library_float(backend->program, instr);
}

// ---- Text

static void write_cue(Emitter *emitter, CueKind kind, CueTime when, const char *name, CueTerms terms,
                      Location at) {
  if (!cue_terms_suit(kind, terms)) return;
  text_add(emitter->out, "  ");
  cue_print(emitter->out, kind, when, name ? name : "", terms);
  end_line(emitter, at);
}

static void add_term(Emitter *emitter, CueTerms *terms, CueTermKind kind, uint32_t value) {
  VEC_PUSH(emitter->backend->arena, *terms, (CueTerm){kind, value});
}

static void add_code_term(Emitter *emitter, CueTerms *terms, const CodeTerm *term) {
  const IrTemp *temp = term->temp;
  const IrObject *object = temp ? temp->home : term->object;
  if (object)
    add_term(emitter, terms, TERM_NUMBER,
             (uint16_t)(datum_of(emitter->backend, object)->address + term->term.value));
  else if (temp)
    add_term(emitter, terms, TERM_NUMBER, emitter->cues.numbers[temp->id] - 1);
  else
    add_term(emitter, terms, term->term.kind, term->term.value);
  if (temp && object)
    add_term(emitter, terms, TERM_OPERATION, type_words(temp->type) == 2 ? OP_LD32 : OP_LD16);
  if (temp && !object) add_term(emitter, terms, TERM_KEPT, 0);
}

static bool is_kept(const Emitter *emitter, const IrTemp *temp) {
  return emitter->cues.numbers[temp->id] && !temp->is_lost;
}

// A keep that reads a lost temp stays, since it makes its own value unknown.
static void emit_cue(Emitter *emitter, const CodeCue *cue, CueTime when) {
  CueTerms terms = {0};
  if (cue->kind >= CUE_KIND_COUNT) return;
  if (cue->kind == CUE_KEEP) {
    if (!is_kept(emitter, cue->temp)) return;
    add_term(emitter, &terms, TERM_NUMBER, emitter->cues.numbers[cue->temp->id] - 1);
  } else if (cue->kind == CUE_UNSET) {
    const IrObject *object = cue->object ? cue->object : cue->temp->home;
    if (!object || !has_address(emitter, object)) return;
    add_term(emitter, &terms, TERM_NUMBER, datum_of(emitter->backend, object)->address);
    add_term(emitter, &terms, TERM_NUMBER, object->words);
  } else if (!can_be_evaluated(emitter, cue) || (cue->kind == CUE_CALL && !emitter->cues.has_library)) {
    return;
  }
  VEC_EACH (term, cue->terms) add_code_term(emitter, &terms, term);
  write_cue(emitter, cue->kind, cue->is_entering && when == CUE_BEFORE ? CUE_ENTERING : when, cue->name,
            terms, cue->at);
}

static void emit_fact(Emitter *emitter, CueKind kind, const char *name, Location at) {
  write_cue(emitter, kind, CUE_BEFORE, name, (CueTerms){0}, at);
}

// They go with the listing's first instruction.
static void emit_shared_variables(Emitter *emitter) {
  EACH_POINTER (IrObject, object, emitter->backend->program->objects) {
    const char *name = datum_of(emitter->backend, object)->name;
    if (name && (object->is_shared || object->is_awaited))
      emit_fact(emitter, object->is_awaited ? CUE_SIGNAL : CUE_SHARED, name, (Location){0});
  }
}

static void emit_numbered(Emitter *emitter, CueKind kind, uint32_t number, Location at) {
  write_cue(emitter, kind, CUE_BEFORE, NULL, (CueTerms){&(CueTerm){TERM_NUMBER, number}, 1, 1}, at);
}

static void emit_thread(Emitter *emitter, uint32_t thread) {
  emitter->cues.thread = thread;
  if (emitter->backend->program->has_forks) emit_numbered(emitter, CUE_THREAD, thread, (Location){0});
}

static bool may_give_finding(const Emitter *emitter, const Instr *instr) {
  for (Slot slot = SLOT_A; slot < SLOT_COUNT; slot++) {
    const Reg *reg = instr->args[slot].reg;
    if (reg && reg->temp && emitter->cues.starts_unset[reg->temp->id]) return true;
  }
  return gives_float(instr);
}

// Of the loads, only that of a local can give a finding. The library's own lines are not shown.
static void emit_origins(Emitter *emitter, const Instr *instr) {
  CueEmitter *cues = &emitter->cues;
  const IrProgram *program = emitter->backend->program;
  Location at = operation_place(instr);
  bool in_library = ir_is_in_library(program, at),
       crosses = in_library != ir_is_in_library(program, instr->at);
  if (is_library_float(program, instr) && table_add(program->arena, &cues->libraries, at.source->path))
    emit_fact(emitter, CUE_LIBRARY, NULL, at);
  if (crosses ? cues->has_library
              : may_give_finding(emitter, instr) && !in_library && !ir_same_line(at, instr->at))
    emit_numbered(emitter, CUE_LINE, SLOT_D, at);
  for (Slot slot = SLOT_A; cues->has_unset && slot < SLOT_S; slot++) {
    const Arg *arg = &instr->args[slot];
    if (arg->origin && arg->object && arg->object->storage == STORAGE_LOCAL &&
        !ir_same_line(*arg->origin, instr->at) && !ir_is_in_library(program, *arg->origin))
      emit_numbered(emitter, CUE_LINE, slot, *arg->origin);
  }
}

void emit_cues(Emitter *emitter, const Routine *routine, const Instr *instr) {
  CueEmitter *cues = &emitter->cues;
  Backend *backend = emitter->backend;
  if (!cues->routine) emit_shared_variables(emitter);
  if (routine != cues->routine && (routine->return_address || cues->thread != routine->function->thread))
    emit_thread(emitter, routine->function->thread);
  cues->routine = routine;
  if (instr->thread != NO_INDEX && (uint32_t)instr->thread != cues->thread)
    emit_thread(emitter, (uint32_t)instr->thread);
  emit_origins(emitter, instr);
  if (instr->copies && cues->has_unset) emit_fact(emitter, CUE_COPY, NULL, (Location){0});
  if (instr->blends) emit_fact(emitter, CUE_BLEND, NULL, (Location){0});
  VEC_EACH (cue, instr->before) emit_cue(emitter, *cue, CUE_BEFORE);
  if (instr->assigns && is_kept(emitter, instr->assigns)) {
    CodeCue result = cue_of_result(backend, instr);
    emit_cue(emitter, &result, CUE_AFTER);
  }
  VEC_EACH (cue, instr->after) emit_cue(emitter, *cue, CUE_AFTER);
}
