// Cues (ir/cues.h) in the machine IR. They hang on instructions, and as before no pass decides anything by
// them.
//
// A cue names temps, and not registers, since a register may be used for something else as soon as the code
// has no more need of its value. Instead the simulator keeps each temp that a cue needs: every instruction
// that assigns the temp gets a CUE_KEEP of its result. An instruction that is removed as dead, or that moves
// away from its place, leaves a CUE_KEEP behind that does its work. emit/cues.c drops those that no check
// needs.
#pragma once

#include "backend/liveness.h"
#include "ir/cues.h"

// With `object`, the number counts from its address. With `temp`, the term stands for that one's value.
typedef struct CodeTerm {
  CueTerm term;
  IrObject *object;
  IrTemp *temp;
} CodeTerm;

struct CodeCue {
  CueKind kind;
  bool is_entering;
  const char *name;
  Location at;
  IrTemp *temp; // these two are as in IrCue
  IrObject *object;
  VEC(CodeTerm) terms;
  const IrMark *mark;
  const Instr *instr; // of a CUE_SETTLED
};

// ---- For instruction selection, which has cues waiting for the next instruction

void cues_translate(Backend *backend, CodeCues *waiting, IrCues cues);
// For a register in which the machine has put a value.
void cues_take_register(Backend *backend, CodeCues *waiting, Reg *fixed);
// A CUE_HINT that the temp is `a`, less any `b`.
void cues_hint(Backend *backend, CodeCues *waiting, IrTemp *temp, CodeTerm a, Reg *b);
// The term for a register or an immediate.
CodeTerm cue_term_of(Backend *backend, Arg arg);
// At the end of a block. Returns those that must wait for the top of the loop that follows, if `enters_loop`.
CodeCues cues_end_block(Backend *backend, const Block *block, CodeCues waiting, bool enters_loop);

// ---- For later passes

// Leaves a cue that computes a scalar instruction's result, for one that is about to be removed.
void cues_stand_in(Backend *backend, Instr *instr);
// Removes the instructions for which `goes` is true, and hands their cues on. It asks about each in order.
void remove_instrs(Backend *backend, Block *block, bool (*goes)(void *context, Instr *instr), void *context);
// For when the instruction at `chosen` is about to move in front of the others.
void cues_overtake(Backend *backend, Instr *const *code, size_t chosen);
// Before registers are given out, and after.
void cues_note_results(const Routine *routine);
void cues_find_registers(Backend *backend, const Routine *routine, const Liveness *liveness);
// The CUE_KEEP for what an instruction has assigned, once it has its registers.
CodeCue cue_of_result(Backend *backend, const Instr *instr);
