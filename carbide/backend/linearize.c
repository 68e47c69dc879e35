// Turning the endings of blocks into jumps and exits, with as few as the order of the blocks allows.
//
// A block that leads to the next one needs no jump, and a branch is inverted if that lets it fall through.
// But a guarded jump takes six cycles when it is taken, so where the next block is rare, the branch goes to
// it and a plain jump takes the common way in two. The end of a task is usually free too, as any instruction
// can carry a flag that ends its task.
#include "backend/passes.h"

static Instr *append(Backend *backend, Block *block, Opcode opcode, Arg a) {
  Instr *instr = instr_new(backend, opcode, (Arg){0}, a, block->at);
  VEC_PUSH(backend->arena, block->code, instr);
  return instr;
}

static Arg target(Block *block) {
  block->is_target = true;
  return arg_block(ARG_LABEL, block);
}

static Instr *last_instr(const Block *block) {
  return block->code.count ? block->code.items[block->code.count - 1] : NULL;
}

static bool ends_task(const Block *block) {
  return block->ending == END_EXIT || block->ending == END_YIELD;
}

static void go_to(Backend *backend, Block *block, Block *next, const Block *following) {
  if (next == following) return;
  if (!next->code.count && ends_task(next))
    block->ending = END_EXIT;
  else
    append(backend, block, OP_JMP, target(next));
}

static void add_jumps(Backend *backend, const Routine *routine, Block *block, const Block *following) {
  switch (block->ending) {
  case END_BRANCH: {
    bool is_rare = following && following->is_rare;
    bool inverted = (is_rare ? block->next : block->taken) == following;
    append(backend, block, OP_JMP, target(inverted ? block->next : block->taken))->guard =
        inverted ? GUARD_FALSE : GUARD_TRUE;
    go_to(backend, block, inverted ? block->taken : block->next, following);
    break;
  }
  case END_COUNT:
    last_instr(block)->args[SLOT_A] = target(block->taken);
    go_to(backend, block, block->next, following);
    break;
  case END_GOTO: go_to(backend, block, block->next, following); break;
  case END_RETURN: append(backend, block, OP_JMP, arg_memory(routine->return_address, 0)); break;
  case END_LEAVE: append(backend, block, OP_JMP, target(block->taken)); break;
  default: break;
  }
}

static bool is_unguarded_jump(const Instr *instr) {
  return instr->opcode == OP_JMP && instr->guard == GUARD_NONE;
}

// `before` is the instruction or probe that runs just before the block's end whichever way it is reached, or
// NULL. A call comes back by a jump, and a probe needs an instruction after it.
static void end_task(Backend *backend, Block *block, Instr *before) {
  if (before && is_unguarded_jump(before)) return;
  if (before && before->role == ROLE_CODE && !before->callee)
    before->ends_task = true;
  else
    append(backend, block, OP_EXIT, (Arg){0});
}

void linearize(Backend *backend, Routine *routine) {
  size_t count = routine->blocks.count;
  EACH_BLOCK (block, routine) {
    block->yields = block->ending == END_YIELD;
    for (int k = block_successors(block, block->leads_to); k < 2; k++) block->leads_to[k] = NULL;
  }
  for (size_t i = 0; i < count; i++)
    add_jumps(backend, routine, routine->blocks.items[i],
              i + 1 < count ? routine->blocks.items[i + 1] : NULL);
  Instr *before = NULL;
  bool falls_in = false; // control reaches this point only from the instruction before it
  for (size_t i = 0; i < count; i++) {
    Block *block = routine->blocks.items[i];
    if (block->entry || block->is_target) {
      // A probe before a label only runs when control falls through to that address.
      if (before && before->role == ROLE_PROBE && !falls_in)
        append(backend, routine->blocks.items[i - 1], OP_NOP, (Arg){0});
      before = NULL;
      falls_in = false;
    }
    EACH_INSTR (instr, block) {
      before = instr;
      if (instr->role == ROLE_CODE) falls_in = !instr->callee;
    }
    if (ends_task(block)) {
      end_task(backend, block, before);
      before = last_instr(block) ? last_instr(block) : before;
    }
  }
}
