// Finding what another thread may write while a loop runs.
//
// A pass may keep a variable in a register, or put an old value back, only if nothing else stores there
// meanwhile. Code is divided into *strands*: the main thread, each arm of a `parallel`, each handler, and the
// background. An object's `writer` is the strand whose stores to it can happen beside other code. Those are
// all the stores of an arm or of the background, and elsewhere the ones that wait on a microthread.
//
// The main thread goes on only when its arms and its waits have ended, so it need fear only the *free*
// strands: the handlers', their arms and the background.
#include "threads/threads.h"

// A strand's lowest bit says that it is free. A statement that a later pass makes has none.
enum { STRAND_NONE = 0, FREE = 1, STRAND_MAIN = 2, STRAND_SEVERAL = 4, FIRST_STRAND = 6 };

typedef struct Strand {
  uint32_t number;
  bool is_concurrent; // each of its stores counts
} Strand;

typedef struct Writers {
  Strand *functions; // by ID: that of its calls
  uint32_t next;
  uint32_t of_any, of_pinned; // the writers of absolute places, and of objects with an `address`
  Strand strand;
} Writers;

static void add_strand(uint32_t *known, uint32_t strand) {
  if (strand) *known = !*known || *known == strand ? strand : STRAND_SEVERAL | ((*known | strand) & FREE);
}

static Strand new_strand(Writers *writers, bool is_free, bool is_concurrent) {
  writers->next += 2;
  return (Strand){writers->next | is_free, is_concurrent};
}

static void note_write(void *context, IrObject *object) {
  Writers *writers = context;
  IrObject *root = object && object->alias ? object->alias : object;
  add_strand(!root                       ? &writers->of_any
             : root->address != NO_INDEX ? &writers->of_pinned
                                         : &root->writer,
             writers->strand.number);
}

static void enter_function(Writers *writers, const IrFunction *function, Strand strand) {
  add_strand(&writers->functions[function->id].number, strand.number);
  writers->functions[function->id].is_concurrent |= strand.is_concurrent;
}

static void survey_block(Writers *writers, const IrBlock *block, Strand strand) {
  IR_EACH (stmt, *block) {
    stmt->strand = strand.number;
    writers->strand = strand;
    if (strand.is_concurrent || stmt->threaded) ir_visit_written(stmt, note_write, writers);
    if (stmt->kind == IR_CALL) enter_function(writers, stmt->function, strand);
    if (stmt->kind == IR_DISPATCH)
      VEC_EACH (handler, stmt->dispatch->handlers)
        enter_function(writers, handler->function,
                       stmt->dispatch->forever ? new_strand(writers, true, false) : strand);
    VEC_EACH (arm, stmt->arms) survey_block(writers, arm, new_strand(writers, strand.number & FREE, true));
    survey_block(writers, &stmt->body, stmt->kind == IR_SPAWN ? (Strand){STRAND_NONE + FREE, true} : strand);
    survey_block(writers, &stmt->otherwise, strand);
  }
}

void find_writers(IrProgram *program) {
  Writers writers = {ARENA_ARRAY(program->arena, Strand, program->functions.count), .next = FIRST_STRAND};
  enter_function(&writers, program->main, (Strand){STRAND_MAIN, false});
  if (program->teardown) enter_function(&writers, program->teardown, new_strand(&writers, true, false));
  IrFunctionList functions = ir_live_functions(program);
  for (size_t k = functions.count; k-- > 0;)
    survey_block(&writers, &functions.items[k]->body, writers.functions[functions.items[k]->id]);
  VEC_EACH (each, program->objects) {
    IrObject *object = *each;
    if (object->address != NO_INDEX) add_strand(&object->writer, writers.of_pinned);
    if (object->storage != STORAGE_HIDDEN) add_strand(&object->writer, writers.of_any);
  }
}

// The background runs beside everything, even the stores that are not counted.
bool others_may_write(const IrStmt *loop, const IrObject *object) {
  uint32_t writer = ir_root(object)->writer;
  if (loop->strand < STRAND_MAIN) return true;
  if (!writer) return false;
  if (loop->strand == STRAND_MAIN) return writer & FREE;
  return writer != loop->strand || writer < FIRST_STRAND;
}
