// Carries cues through the back end's passes.
#include "backend/cues.h"

static void add_term(Backend *backend, CodeCue *cue, CueTermKind kind, uint32_t value) {
  VEC_PUSH(backend->arena, cue->terms, (CodeTerm){.term = {kind, value}});
}

static void add_address(Backend *backend, CodeCue *cue, IrObject *object, uint32_t offset) {
  VEC_PUSH(backend->arena, cue->terms, (CodeTerm){{TERM_NUMBER, offset}, .object = object});
}

static void add_temp(Backend *backend, CodeCue *cue, IrTemp *temp) {
  VEC_PUSH(backend->arena, cue->terms, (CodeTerm){.temp = temp});
}

static void add_load(Backend *backend, CodeCue *cue, int words) {
  add_term(backend, cue, TERM_OPERATION, words == 2 ? OP_LD32 : OP_LD16);
}

static void add_cue(Backend *backend, CodeCues *cues, CodeCue cue) {
  VEC_PUSH(backend->arena, *cues, arena_copy(backend->arena, &cue, sizeof cue));
}

// Moves them to the end of `to`.
static void move_cues(Backend *backend, CodeCues *to, CodeCues *from) {
  if (!to->count) *to = *from;
  for (size_t k = 0; to->items != from->items && k < from->count; k++)
    VEC_PUSH(backend->arena, *to, from->items[k]);
  *from = (CodeCues){0};
}

static void lose(const CodeCue *cue) {
  if (cue->kind == CUE_KEEP) cue->temp->is_lost = true;
}

// ---- Selection

static void add_expr(Backend *backend, CodeCue *cue, const IrExpr *expr) {
  switch (expr->kind) {
  case EXPR_TEMP: add_temp(backend, cue, expr->temp); break;
  case EXPR_ADDRESS: add_address(backend, cue, expr->place.object, 0); break;
  case EXPR_LOAD: {
    const IrExpr *offset = expr->place.offset;
    add_address(backend, cue, expr->place.object, offset->kind == EXPR_CONST ? offset->bits : 0);
    if (offset->kind != EXPR_CONST) {
      add_expr(backend, cue, offset);
      add_term(backend, cue, TERM_OPERATION, OP_ADD16);
    }
    add_load(backend, cue, type_words(expr->type));
    break;
  }
  case EXPR_OP:
    for (int k = 0; k < expr->arg_count; k++) add_expr(backend, cue, expr->args[k]);
    if (ir_opcode(expr) != move_opcode(expr->type)) add_term(backend, cue, TERM_OPERATION, ir_opcode(expr));
    break;
  default: add_term(backend, cue, TERM_NUMBER, expr->bits);
  }
}

void cues_translate(Backend *backend, CodeCues *waiting, IrCues cues) {
  VEC_EACH (each, cues) {
    const IrCue *from = *each;
    CodeCue cue = {.kind = from->kind,
                   .name = from->name,
                   .at = from->at,
                   .temp = from->temp,
                   .object = from->object,
                   .mark = from->mark};
    unsigned traits = 0;
    VEC_EACH (argument, from->args) {
      traits |= (*argument)->traits;
      add_expr(backend, &cue, *argument);
    }
    if (traits & TRAIT_READS)
      lose(&cue);
    else
      add_cue(backend, waiting, cue);
  }
}

// A register that holds no temp of the source's gets one of its own.
static IrTemp *temp_of(Backend *backend, Reg *reg) {
  if (!reg->temp) reg->temp = ir_new_temp(backend->program, reg->type, NULL);
  return reg->temp;
}

static void add_register(Backend *backend, CodeCue *cue, const Reg *reg) {
  if (type_words(reg->type) == 2) add_term(backend, cue, TERM_REGISTER, (uint32_t)reg->number + 1);
  add_term(backend, cue, TERM_REGISTER, (uint32_t)reg->number);
  if (type_words(reg->type) == 2) add_term(backend, cue, TERM_OPERATION, OP_MERGE32);
}

void cues_take_register(Backend *backend, CodeCues *waiting, Reg *fixed) {
  CodeCue cue = {.kind = CUE_KEEP, .temp = temp_of(backend, fixed)};
  add_register(backend, &cue, fixed);
  add_cue(backend, waiting, cue);
}

CodeTerm cue_term_of(Backend *backend, Arg arg) {
  if (arg.reg) return (CodeTerm){.temp = temp_of(backend, arg.reg)};
  return (CodeTerm){{TERM_NUMBER, arg.value}, .object = arg.object};
}

void cues_hint(Backend *backend, CodeCues *waiting, IrTemp *temp, CodeTerm a, Reg *b) {
  CodeCue cue = {.kind = CUE_HINT, .temp = temp};
  VEC_PUSH(backend->arena, cue.terms, a);
  if (b) {
    add_temp(backend, &cue, temp_of(backend, b));
    add_term(backend, &cue, TERM_OPERATION, type_words(temp->type) == 2 ? OP_SUB32 : OP_SUB16);
  }
  add_cue(backend, waiting, cue);
}

// What follows a call has no address of its own, since the callee's return is a jump.
CodeCues cues_end_block(Backend *backend, const Block *block, CodeCues waiting, bool enters_loop) {
  size_t last = block->code.count;
  while (waiting.count && last > 0 && block->code.items[last - 1]->role != ROLE_CODE) last--;
  if (last > 0 && !block->code.items[last - 1]->callee)
    move_cues(backend, &block->code.items[last - 1]->after, &waiting);
  CodeCues entering = {0};
  VEC_EACH (cue, waiting) {
    (*cue)->is_entering =
        enters_loop && (*cue)->kind != CUE_KEEP && (*cue)->kind != CUE_INDEX && (*cue)->kind < CUE_KIND_COUNT;
    if ((*cue)->is_entering)
      VEC_PUSH(backend->arena, entering, *cue);
    else
      lose(*cue);
  }
  return entering;
}

// ---- Removing and moving instructions

static void add_source(Backend *backend, CodeCue *cue, const Instr *instr, Slot slot) {
  const Arg *arg = &instr->args[slot];
  if (arg->kind != ARG_REGISTER) add_address(backend, cue, arg->object, arg->value);
  if (arg->reg) add_temp(backend, cue, temp_of(backend, arg->reg));
  if (arg->kind != ARG_MEMORY) return;
  if (arg->reg) add_term(backend, cue, TERM_OPERATION, OP_ADD16);
  add_load(backend, cue, isa_operand_words(instr->opcode, slot));
}

void cues_stand_in(Backend *backend, Instr *instr) {
  if (instr->has_stand_in || instr->role != ROLE_CODE) return;
  CodeCue cue = {.kind = CUE_KEEP, .temp = temp_of(backend, instr_written(instr))};
  for (Slot slot = SLOT_A; slot < SLOT_COUNT; slot++)
    if (instr->args[slot].kind != ARG_NONE) add_source(backend, &cue, instr, slot);
  if (isa_ops[instr->opcode].form == FORM_ACCUMULATE) add_source(backend, &cue, instr, SLOT_D);
  if (!instr_is_move(instr)) add_term(backend, &cue, TERM_OPERATION, instr->opcode);
  add_cue(backend, &instr->before, cue);
  instr->has_stand_in = true;
}

CodeCue cue_of_result(Backend *backend, const Instr *instr) {
  CodeCue cue = {.kind = CUE_KEEP, .temp = instr->assigns};
  if (instr_written(instr))
    add_register(backend, &cue, instr_written(instr));
  else
    add_source(backend, &cue, instr, SLOT_D);
  return cue;
}

void remove_instrs(Backend *backend, Block *block, bool (*goes)(void *context, Instr *instr), void *context) {
  CodeCues waiting = {0};
  size_t kept = 0;
  EACH_INSTR (instr, block) {
    bool stays = !goes(context, instr);
    if (stays) block->code.items[kept++] = instr;
    if (instr->role != ROLE_CODE) continue;
    move_cues(backend, &waiting, &instr->before);
    if (stays) move_cues(backend, &instr->before, &waiting);
    if (!stays && instr->assigns) add_cue(backend, &waiting, cue_of_result(backend, instr));
    if (!stays) move_cues(backend, &waiting, &instr->after);
  }
  block->code.count = kept;
  cues_end_block(backend, block, waiting, false);
}

static bool names_place(const Arg *arg, const IrObject *object, const IrTemp *temp) {
  if (temp && temp->home) object = temp->home;
  const IrObject *reached = arg->desc ? arg->desc->object : arg->object;
  if (object && arg->desc && arg->desc->kind == DESCRIPTOR_CURSOR) return true;
  return object ? reached && ir_may_overlap(reached, object) : temp && arg->reg && arg->reg->temp == temp;
}

// Whether the cue would be wrong if the instruction, which follows it, ran first.
static bool must_precede(const CodeCue *cue, const Instr *instr) {
  for (int at = 0; cue->kind == CUE_UNSET && at < ARGS_PER_INSTR; at++)
    if (names_place(&instr->args[at], cue->object, cue->temp)) return true;
  const Arg *d = &instr->args[SLOT_D];
  bool is_register = d->kind == ARG_REGISTER;
  if (is_register && cue->kind == CUE_KEEP && cue->temp == d->reg->temp) return true;
  VEC_EACH (term, cue->terms) {
    bool may_change = is_register ? term->temp && term->temp == d->reg->temp
                                  : (term->object || (term->temp && term->temp->home)) &&
                                        names_place(d, term->object, term->temp);
    if (may_change || term->term.kind == TERM_REGISTER) return true;
  }
  return false;
}

// A fork goes along, since the instruction may be one of its threads'.
static void pass_over(Backend *backend, CodeCues *cues, Instr *instr, CodeCues *front) {
  bool can_stand_in = instr_written(instr) && instr_is_pure(instr);
  size_t kept = 0;
  VEC_EACH (each, *cues) {
    CodeCue *cue = *each;
    bool is_harmless = can_stand_in && cue->kind != CUE_UNSET && cue->terms.count &&
                       cue->terms.items[0].term.kind != TERM_REGISTER;
    if (cue->kind == CUE_FORK)
      VEC_PUSH(backend->arena, *front, cue);
    else if (is_harmless || !must_precede(cue, instr))
      cues->items[kept++] = cue;
    else
      lose(cue);
  }
  cues->count = kept;
}

// Each cue keeps its place among the other instructions. The one that moves leaves a stand-in if any cue is
// passed, so that the kept temps change in their old order.
void cues_overtake(Backend *backend, Instr *const *code, size_t chosen) {
  Instr *instr = code[chosen];
  CodeCues front = {0}, *behind = &code[chosen - 1]->after;
  move_cues(backend, &front, &code[0]->before);
  move_cues(backend, behind, &instr->before);
  bool passes_cues = false;
  for (size_t i = 0; i < chosen; i++) {
    pass_over(backend, &code[i]->before, instr, &front);
    pass_over(backend, &code[i]->after, instr, &front);
    passes_cues |= code[i]->before.count || code[i]->after.count;
  }
  Reg *result = instr_written(instr);
  if (result && passes_cues && instr_is_pure(instr)) cues_stand_in(backend, instr);
  move_cues(backend, behind, &instr->before);
  if (passes_cues) {
    instr->is_early = true;
    instr->early_result = result ? result->temp : NULL;
    add_cue(backend, behind, (CodeCue){.kind = CUE_SETTLED, .instr = instr});
  }
  move_cues(backend, behind, &instr->after);
  instr->before = front;
}

// ---- Registers

void cues_note_results(const Routine *routine) {
  EACH_BLOCK (block, routine)
    EACH_INSTR (instr, block) {
      const Reg *result = instr->role == ROLE_CODE && !instr->has_stand_in ? instr_written(instr) : NULL;
      instr->assigns = result ? result->temp : NULL;
    }
}

static bool is_live(const LiveSpans *spans, uint32_t position) {
  VEC_EACH (span, *spans)
    if (span->first <= position && position <= span->last) return true;
  return false;
}

// A local that is not live at its declaration is always assigned before it is read. One that is live there
// has its register to itself from there on.
static void locate_unset(Backend *backend, const Routine *routine, const Liveness *liveness, CodeCues cues,
                         uint32_t position) {
  VEC_EACH (each, cues) {
    CodeCue *cue = *each;
    const Reg *reg = cue->kind == CUE_UNSET && cue->temp ? cue->temp->reg : NULL;
    if (!reg || reg->id >= routine->regs.count || routine->regs.items[reg->id] != reg) continue;
    bool is_spilled = reg->number == NO_INDEX;
    cue->object = is_spilled ? reg->home : NULL;
    if (is_spilled || !is_live(&liveness->spans[reg->id], position)) continue;
    cue->kind = CUE_UNSET_REGISTER;
    add_term(backend, cue, TERM_NUMBER, (uint32_t)reg->number);
    add_term(backend, cue, TERM_NUMBER, (uint32_t)type_words(reg->type));
  }
}

// Loads may have been put in front of the instruction that was first in a loop.
static void bring_entering_forward(Backend *backend, Instr *first, Instr *instr) {
  CodeCues rest = {0};
  VEC_EACH (cue, instr->before) {
    CodeCues *to = (*cue)->is_entering ? &first->before : &rest;
    VEC_PUSH(backend->arena, *to, *cue);
  }
  instr->before = rest;
}

void cues_find_registers(Backend *backend, const Routine *routine, const Liveness *liveness) {
  EACH_BLOCK (block, routine) {
    Instr *first = NULL;
    EACH_INSTR (instr, block) {
      if (first && block->starts_loop) bring_entering_forward(backend, first, instr);
      if (!first && instr->role == ROLE_CODE) first = instr;
    }
    for (size_t i = 0; i < block->code.count; i++) {
      locate_unset(backend, routine, liveness, block->code.items[i]->before,
                   read_position(liveness, block, i));
      locate_unset(backend, routine, liveness, block->code.items[i]->after,
                   read_position(liveness, block, i + 1));
    }
  }
}
