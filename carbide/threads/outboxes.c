// An outbox is drained by a background transfer, which `main` starts before anything else. It is
// `∀i in [0, ∞) tx[] <- 0;` with the packing that sends the outbox's first wavelet in place of each value.
#include "threads/threads.h"

static IrStmt *add_endless(IrProgram *program, IrBlock *block, IrStmtKind kind, Location at) {
  IrStmt *stmt = ir_add(program, block, kind, at);
  stmt->threaded = THREADED;
  stmt->forever = true;
  return stmt;
}

static void start_drain(IrProgram *program, IrBlock *out, IrChannel *socket) {
  Location at = socket->outbox->at;
  IrStmt *loop = add_endless(program, &add_endless(program, out, IR_SPAWN, at)->body, IR_FOR, at);
  loop->temp = ir_new_temp(program, TYPE_I16, NULL);
  loop->value = ir_const(program, TYPE_I16, 0);
  IrStmt *write = add_endless(program, &loop->body, IR_WRITE, at);
  write->channel = socket;
  write->value = ir_const(program, TYPE_U16, 0);
  write->packing = PACK_DRAIN;
}

void drain_outboxes(IrProgram *program) {
  bool *is_drained = ARENA_ARRAY(program->arena, bool, program->channels.count);
  IrBlock body = {0};
  VEC_EACH (each, program->channels) {
    IrChannel *socket = *each;
    if (!socket->outbox || socket->output_queue == NO_INDEX || is_drained[socket->outbox->id]) continue;
    is_drained[socket->outbox->id] = true;
    start_drain(program, &body, socket);
  }
  ir_append_block(program, &body, &program->main->body);
  program->main->body = body;
}
