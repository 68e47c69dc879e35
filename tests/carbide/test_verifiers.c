// Each verifier must refuse a damaged form, and name the rule. Also holds the manual to the table of passes.
#include "ir/visit.h"
#include "pipeline.h"
#include "unit.h"

#include <string.h>

static const char KERNEL[] = "xp socket rx, tx, calls;\n"
                             "xp a[4], b[4], m, n;\n"
                             "function send(xp v) { ∀k in [0, v) { if (k == m) return; tx[] <- k; } }\n"
                             "forever calls dispatch(calls) { wavelet(xp v) { n <+- v; } }\n"
                             "n <- rx[];\n"
                             "∀i in [0, n) {\n"
                             "  if (i == m) break;\n"
                             "  parallel {\n"
                             "    { send(i); send(n); }\n"
                             "    { a[0] <- rx[] + i; ∀j in [0, 4) b[j] <- rx[]; }\n"
                             "  }\n"
                             "  print(\"{}\", i + m);\n"
                             "}\n"
                             "{ xp p = m * m; xp q = n * n; a[1] <- p + q; a[2] <- p - q; }\n";

// ---- Finding something to damage

typedef struct StmtSearch {
  IrStmtKind kind;
  IrStmt *found;
} StmtSearch;

static void note_stmt(void *context, IrStmt *stmt) {
  StmtSearch *search = context;
  if (stmt->kind == search->kind && !search->found) search->found = stmt;
}

static IrStmt *first_stmt(Compilation *c, IrStmtKind kind) {
  StmtSearch search = {kind, NULL};
  ir_visit_block(&c->program.main->body, note_stmt, &search);
  assert_non_null(search.found);
  return search.found;
}

static TaskStep *find_step(const TaskSteps *steps, TaskStepKind kind) {
  VEC_EACH (step, steps->list) {
    TaskStep *found = (*step)->kind == kind ? *step : find_step(&(*step)->body, kind);
    if (found) return found;
  }
  return NULL;
}

static TaskStep *first_step(Compilation *c, TaskStepKind kind) {
  TaskStep *step = find_step(&c->tasks.main->steps, kind);
  assert_non_null(step);
  return step;
}

static Routine *main_routine(Compilation *c) {
  return c->backend.routines.items[c->backend.routines.count - 1];
}

// The nth in `main`, from 0.
static Instr *find_instr(Compilation *c, Opcode opcode, int nth) {
  EACH_BLOCK (block, main_routine(c)) {
    EACH_INSTR (instr, block) {
      if (instr->opcode == opcode && nth-- == 0) return instr;
    }
  }
  fail();
  return NULL;
}

static Block *first_block(Compilation *c, BlockEnding ending) {
  EACH_BLOCK (block, main_routine(c)) {
    if (block->ending == ending) return block;
  }
  fail();
  return NULL;
}

// ---- Damage to the structured IR

static void repeat_statement(Compilation *c) {
  VEC_PUSH(c->program.arena, c->program.main->body, first_stmt(c, IR_STORE));
}

static void break_from_arm(Compilation *c) {
  ir_add(&c->program, &first_stmt(c, IR_PARALLEL)->arms.items[0], IR_BREAK, (Location){0});
}

static void assign_index(Compilation *c) {
  IrStmt *loop = first_stmt(c, IR_FOR);
  ir_add_set(&c->program, &loop->body, loop->temp, loop->value, loop->at);
}

static void borrow_temp(Compilation *c) {
  IrStmt *call = first_stmt(c, IR_CALL);
  call->args.items[0] = ir_temp(&c->program, call->function->params.items[0]);
}

static void drop_argument(Compilation *c) {
  first_stmt(c, IR_CALL)->args.count = 0;
}

static void recurse(Compilation *c) {
  ir_add(&c->program, &c->program.main->body, IR_CALL, (Location){0})->function = c->program.main;
}

static void widen_operand(Compilation *c) {
  first_stmt(c, IR_IF)->value->args[0] = ir_const(&c->program, TYPE_I32, 1);
}

static void forget_traits(Compilation *c) {
  first_stmt(c, IR_IF)->value->traits = 0;
}

static void read_channel(Compilation *c) {
  first_stmt(c, IR_STORE)->value = ir_read(&c->program, TYPE_I16, first_stmt(c, IR_DISPATCH)->channel);
}

static void drop_count(Compilation *c) {
  first_stmt(c, IR_VECTOR)->vector->count = NULL;
}

// ---- Damage to the task form

static void share_microthread(Compilation *c) {
  VEC_EACH (launch, c->tasks.launches) (*launch)->microthread = 0;
}

static void share_id(Compilation *c) {
  first_step(c, DO_ACTIVATE)->task->id = first_step(c, DO_EXPECT)->task->id;
}

static void miscount_arrivals(Compilation *c) {
  first_step(c, DO_EXPECT)->task->arrivals++;
}

static void drop_expect(Compilation *c) {
  first_step(c, DO_EXPECT)->kind = DO_BLOCK;
}

static void drop_yield(Compilation *c) {
  first_step(c, DO_YIELD)->kind = DO_BLOCK;
}

static void wait_for_nothing(Compilation *c) {
  *first_step(c, DO_STATEMENT) = (TaskStep){.kind = DO_WAIT, .microthreads = 1U << 12};
}

// Microthread 0 is free at the end of the loop's body, but the next turn needs it.
static void outlast_turn(Compilation *c) {
  static Launch launch;
  static TaskStep step;
  launch = (Launch){.transfer = first_step(c, DO_LAUNCH)->launch->transfer};
  step = (TaskStep){.kind = DO_LAUNCH, .launch = &launch};
  VEC_PUSH(c->program.arena, first_step(c, DO_LOOP)->body.list, &step);
}

static void unshare_temps(Compilation *c) {
  memset(c->tasks.shared_temps, 0, c->program.temps.count);
}

static void call_frames_brief(Compilation *c) {
  for (size_t i = 0; i < c->program.functions.count; i++) c->tasks.frames[i] = FRAME_BRIEF;
}

// ---- Damage to the machine IR

static void jump_to_other_routine(Compilation *c) {
  first_block(c, END_GOTO)->next = c->backend.routines.items[0]->blocks.items[0];
}

static void drop_comparison(Compilation *c) {
  first_block(c, END_BRANCH)->code.count = 0;
}

static void drop_operand(Compilation *c) {
  find_instr(c, OP_IMUL16, 0)->args[SLOT_B] = (Arg){0};
}

static void widen_instruction(Compilation *c) {
  find_instr(c, OP_IMUL16, 0)->opcode = OP_IMUL32;
}

static void split_probe(Compilation *c) {
  find_instr(c, OP_NOP, 1)->role = ROLE_CODE;
}

static void unallocate(Compilation *c) {
  instr_written(find_instr(c, OP_IMUL16, 0))->number = NO_INDEX;
}

static void share_register(Compilation *c) {
  instr_written(find_instr(c, OP_IMUL16, 0))->number = instr_written(find_instr(c, OP_IMUL16, 1))->number;
}

static void yield_with_registers(Compilation *c) {
  Block *block = first_block(c, END_YIELD);
  Arg value = arg_register(instr_written(find_instr(c, OP_IMUL16, 0)));
  block->next->code.items[0] = instr_new(&c->backend, OP_MOV16, value, value, block->at);
}

static void use_wrong_bank(Compilation *c) {
  find_instr(c, OP_ADD16, 0)->args[SLOT_D] = (Arg){.kind = ARG_DESCRIPTOR};
}

static void overlap_variables(Compilation *c) {
  EACH_POINTER (IrObject, object, c->program.objects) datum_of(&c->backend, object)->address = 0;
}

// ---- The tests

typedef struct Damage {
  const char *pass; // it is done to this pass's result
  void (*apply)(Compilation *);
  const char *rule;
} Damage;

static const Damage damages[] = {
    {"lower", repeat_statement, "a statement is in one block"},
    {"lower", break_from_arm, "a jump is in a loop of its own thread"},
    {"lower", assign_index, "a loop's body never assigns its index"},
    {"lower", borrow_temp, "a temp is used by one function"},
    {"lower", drop_argument, "a call fits its function's parameters and result"},
    {"lower", recurse, "nothing recurses"},
    {"lower", widen_operand, "an operation's operands and result have its instruction's widths"},
    {"lower", forget_traits, "an expression's size and traits cover its operands"},
    {"vectorize", read_channel, "only vector instructions use channels"},
    {"vectorize", drop_count, "a vector has a count just when no walk gives its length"},
    {"cut", share_microthread, "a microthread or a task ID serves one thing at a time"},
    {"cut", share_id, "a microthread or a task ID serves one thing at a time"},
    {"cut", miscount_arrivals, "a task gets as many signals as it awaits"},
    {"cut", drop_expect, "a task is bound, and a join has its count, before anything signals it"},
    {"cut", drop_yield, "a microthread or a task ID serves one thing at a time"},
    {"cut", wait_for_nothing, "a wait is for running microthreads"},
    {"cut", outlast_turn, "what a loop leaves running has numbers that the loop does not otherwise use"},
    {"cut", unshare_temps, "a temp that a thread shares with its parent is in memory"},
    {"cut", call_frames_brief, "a function with a brief frame never yields"},
    {"select", jump_to_other_routine, "a block leads to blocks of its routine"},
    {"select", drop_comparison, "a block sets P0 before it uses it"},
    {"select", drop_operand, "an instruction has the operands of its opcode"},
    {"select", widen_instruction, "a register has the width of its operand"},
    {"select", split_probe, "nothing stands between the parts of a probe"},
    {"registers", unallocate, "each value has a register or an even pair"},
    {"registers", share_register, "a register holds one live value at a time"},
    {"registers", yield_with_registers, "no register is live when a task ends"},
    {"layout", use_wrong_bank, "the machine has each instruction"},
    {"layout", overlap_variables, "variables do not overlap"},
};

typedef struct DamagedRun {
  Arena arena;
  Text said;
  Diagnostics diagnostics;
  Outputs outputs;
  Compilation compilation;
} DamagedRun;

static void keep_text(const Diagnostics *diagnostics, const Diagnostic *diagnostic) {
  text_add(diagnostics->context, diagnostic->text);
}

// Compiles KERNEL with `verify`, up to and including a pass.
static Compilation *compile_through(DamagedRun *trial, const char *pass) {
  static const CompileOptions options = {.verify = true};
  Arena *arena = &trial->arena;
  *trial = (DamagedRun){.said.arena = arena,
                        .diagnostics = {.sink = keep_text, .context = &trial->said},
                        .outputs.listing.arena = arena};
  Compilation *c = &trial->compilation;
  *c = (Compilation){.unit = {.arena = arena, .diagnostics = &trial->diagnostics, .options = &options},
                     .source = source_from_bytes(arena, &trial->diagnostics, "k.w", KERNEL, strlen(KERNEL)),
                     .outputs = &trial->outputs};
  do {
    bool ran = run_next_pass(c);
    assert_string_equal(text_string(&trial->said), "");
    assert_true(ran);
  } while (!string_equal(COMPILER_PASSES[c->passes_done - 1].name, pass));
  return c;
}

TEST(each_damage_is_found) {
  for (const Damage *damage = damages; damage < damages + COUNT_OF(damages); damage++) {
    DamagedRun trial;
    Compilation *c = compile_through(&trial, damage->pass);
    damage->apply(c);
    const char *rule = verify_last_pass(c).rule;
    assert_string_equal(rule ? rule : "nothing was found", damage->rule);
    arena_free(&trial.arena);
  }
}

TEST(verify_stops_the_compiler_and_names_the_pass) {
  DamagedRun trial;
  Compilation *c = compile_through(&trial, "lower");
  assign_index(c);
  assert_false(run_next_pass(c));
  assert_string_equal(text_string(&trial.said),
                      arena_printf(&trial.arena,
                                   "internal error: after the pass `%s` it is not true that a "
                                   "loop's body never assigns its index; this is a bug in carbide",
                                   COMPILER_PASSES[c->passes_done - 1].name));
  arena_free(&trial.arena);
}

TEST(the_manual_has_the_table_of_passes) {
  static const char *const levels[] = {
      [LEVEL_SYNTAX] = "syntax",     [LEVEL_STRUCTURED] = "structured", [LEVEL_VECTOR] = "vector",
      [LEVEL_TASKS] = "tasks",       [LEVEL_MACHINE] = "machine",       [LEVEL_ALLOCATED] = "allocated",
      [LEVEL_PHYSICAL] = "physical", [LEVEL_LINEAR] = "linear",         [LEVEL_LISTING] = "listing"};
  Arena arena = {0};
  Text table = {.arena = &arena};
  text_add(&table, "|---|---|---|---|\n");
  for (const CompilerPass *pass = COMPILER_PASSES; pass->name; pass++)
    text_printf(&table, "| `%s` | %s | %s | %s |\n", pass->name, levels[pass->leaves],
                (const char *[]){"no", "yes", "yes, and off under `debug`",
                                 "yes, and off under `debug` and `vendor`"}[pass->need],
                pass->summary);
  text_add(&table, "\n");
  const Source *page = source_read(&arena, &(Diagnostics){0}, "../../docs/compiler.md", (Location){0});
  if (!page || !strstr(page->text, text_string(&table)))
    fail_msg("docs/compiler.md must have this table:\n%s", text_string(&table));
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_damage_is_found),
      cmocka_unit_test(verify_stops_the_compiler_and_names_the_pass),
      cmocka_unit_test(the_manual_has_the_table_of_passes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
