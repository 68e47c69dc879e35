// Finds a repair by trying many. A repair's *reach* is the token at which the parser next stops.
//
// The search widens in steps, and ends as soon as the best repair so far is convincing: one token changed at
// or shortly before the error, or brackets closed; then blocks ended; then part of the line dropped; then
// whole lines. A wider repair can always reach further by swallowing the next mistake too, so it must not be
// tried too soon.
#include "base/repair.h"

#include <stdlib.h>

enum {
  MAX_SPENT = 1 << 19,
  LEAST_SPENT = 1 << 11, // by one repair, so that a short file has a limit too
  TOKENS_BACK = 6,
  TOKENS_DROPPED = 48,
  LINES_DROPPED = 6,
  CONVINCING = 12, // tokens of the lines after the error
  PLAUSIBLE = 2,
};

// The parser's stack as a list, so that trials share what lies below them.
typedef struct Stack {
  int state;
  const struct Stack *below;
} Stack;

typedef struct Trial {
  Repair repair;
  size_t reach;
  int unbalanced, cost; // the braces of the file that are left without a partner; the size of the change
} Trial;

typedef struct Search {
  const Grammar *grammar;
  RepairTokens tokens;
  Arena arena;
  const Stack **before; // each token up to the error
  size_t error, line_start, line_end;
  int open_braces;
  bool may_end_blocks;
  Trial best;
  size_t to_beat; // the reach of the steps before this one
} Search;

// NULL if the token cannot come next.
static const Stack *shift(const Grammar *grammar, Arena *arena, const Stack *stack, int kind) {
  for (int action; (action = grammar->action(stack->state, kind));) {
    for (int n = action < 0 ? grammar->rule_length(-action) : 0; n > 0 && stack->below; n--)
      stack = stack->below;
    Stack *top = ARENA_NEW(arena, Stack);
    *top = (Stack){action > 0 ? action : grammar->state_after(stack->state, -action), stack};
    if (action > 0) return top;
    stack = top;
  }
  return NULL;
}

static size_t smaller(size_t a, size_t b) {
  return a < b ? a : b;
}

static size_t reach_from(const Search *search, const Stack *stack, size_t next) {
  Arena scratch = {0};
  size_t end = smaller(search->tokens.count, search->error + REPAIR_HORIZON);
  while (next < end && (stack = shift(search->grammar, &scratch, stack, search->tokens.items[next].kind)))
    next++;
  arena_free(&scratch);
  return next;
}

// The end of the file counts as a line of its own.
static bool starts_line(RepairTokens tokens, size_t i) {
  return !i || i + 1 >= tokens.count || tokens.items[i - 1].line != tokens.items[i].line;
}

static int brace_weight(int kind) {
  return (kind == '{') - (kind == '}');
}

static void judge(Search *search, const Stack *stack, Repair repair) {
  Trial trial = {repair, reach_from(search, stack, repair.to), search->open_braces,
                 (int)(2 * (repair.to - repair.from) + repair.count)};
  if (trial.reach <= search->to_beat || trial.reach == repair.to) return;
  for (size_t i = repair.from; i < repair.to; i++)
    trial.unbalanced -= brace_weight(search->tokens.items[i].kind);
  for (size_t i = 0; i < repair.count; i++) trial.unbalanced += brace_weight(repair.inserted[i]);
  trial.unbalanced = abs(trial.unbalanced);
  // What is dropped from the end of a line has most likely hidden its `;`.
  if (repair.from < repair.to && starts_line(search->tokens, repair.to) && repair.count &&
      repair.inserted[repair.count - 1] == ';')
    trial.cost -= 2;
  const Trial *best = &search->best;
  if (trial.reach != best->reach             ? trial.reach > best->reach
      : trial.unbalanced != best->unbalanced ? trial.unbalanced < best->unbalanced
                                             : trial.cost < best->cost)
    search->best = trial;
}

static bool is_closer(int kind) {
  return kind == ')' || kind == ']' || kind == '}' || kind == ';';
}

// Anything may be inserted alone, but only closers and a block's start may follow it. `; }` waits for a later
// step, as it would hide a `}` that is missing further on behind a `;` that is missing here.
static bool may_insert(const Search *search, const Repair *repair, int kind) {
  if (!repair->count) return true;
  for (size_t i = 0; i < repair->count; i++) {
    if (repair->inserted[i] == '{') return false;
    if (repair->inserted[i] == ';' && (kind != '}' || !search->may_end_blocks)) return false;
  }
  return is_closer(kind) || kind == '{';
}

static void try_insertions(Search *search, const Stack *stack, Repair repair, size_t most) {
  judge(search, stack, repair);
  for (const int *kind = search->grammar->fillers; repair.count < most && *kind; kind++) {
    const Stack *after =
        may_insert(search, &repair, *kind) ? shift(search->grammar, &search->arena, stack, *kind) : NULL;
    if (!after) continue;
    Repair longer = repair;
    longer.inserted[longer.count++] = *kind;
    try_insertions(search, after, longer, most);
  }
}

static void try_replacing(Search *search, size_t from, size_t to, size_t most) {
  if (to < search->tokens.count)
    try_insertions(search, search->before[from], (Repair){from, to, 0, {0}}, most);
}

static size_t start_of_line(RepairTokens tokens, size_t i) {
  while (!starts_line(tokens, i)) i--;
  return i;
}

static size_t next_line(RepairTokens tokens, size_t i) {
  do i++;
  while (!starts_line(tokens, i));
  return i;
}

static void change_one_token(Search *search) {
  try_replacing(search, search->line_start, search->line_start, REPAIR_MAX_INSERTED);
  try_replacing(search, search->error, search->error, REPAIR_MAX_INSERTED);
  for (size_t back = 0; back <= smaller(TOKENS_BACK, search->error); back++) {
    size_t at = search->error - back;
    try_replacing(search, at, at, 1);
    try_replacing(search, at, at + 1, 1);
  }
  if (search->line_start) try_replacing(search, search->line_start - 1, search->line_start, 1);
}

static void end_blocks(Search *search) {
  search->may_end_blocks = true;
  try_replacing(search, search->line_start, search->line_start, REPAIR_MAX_INSERTED);
  try_replacing(search, search->error, search->error, REPAIR_MAX_INSERTED);
  try_replacing(search, search->error, search->error + 1, REPAIR_MAX_INSERTED);
}

static void drop_part_of_line(Search *search) {
  for (size_t to = search->error + 1; to <= search->line_end; to++) {
    if (to > search->error + TOKENS_DROPPED) to = search->line_end;
    try_replacing(search, search->error, to, to == search->line_end ? REPAIR_MAX_INSERTED : 2);
    try_replacing(search, search->line_start, to, 2);
  }
}

static void drop_lines(Search *search) {
  RepairTokens tokens = search->tokens;
  size_t to = search->line_start;
  for (int ahead = 0; ahead <= LINES_DROPPED && to < tokens.count; ahead++, to = next_line(tokens, to)) {
    size_t from = search->line_start;
    for (int back = 0; back <= LINES_DROPPED; back++, from = start_of_line(tokens, from - (from > 0)))
      try_replacing(search, from, to, 2);
    if (search->best.reach >= smaller(to + PLAUSIBLE, tokens.count)) return;
  }
}

// As when a `;` is missing: the error shows only at the next line, which may have a mistake of its own.
static bool finishes_earlier_line(const Search *search) {
  const Trial *best = &search->best;
  return best->repair.to == search->line_start && best->repair.from == best->repair.to &&
         best->repair.count && is_closer(best->repair.inserted[best->repair.count - 1]) &&
         best->reach >= search->error + PLAUSIBLE;
}

// A brace that is still open at the end of the file is a mistake of its own.
static bool gets_past_line(const Search *search, size_t tokens) {
  return search->best.reach > search->error &&
         search->best.reach >= smaller(search->line_end + tokens, search->tokens.count - 1);
}

static void search_in_steps(Search *search) {
  static const struct {
    void (*run)(Search *);
    size_t enough;
  } steps[] = {{change_one_token, CONVINCING},
               {end_blocks, CONVINCING},
               {drop_part_of_line, PLAUSIBLE},
               {drop_lines, 0}};
  for (size_t i = 0; i < COUNT_OF(steps); i++) {
    search->to_beat = search->best.reach ? search->best.reach : search->error;
    steps[i].run(search);
    if (finishes_earlier_line(search) || gets_past_line(search, steps[i].enough)) return;
  }
}

// Whether the next error is likely to be the repair's own fault: it comes at once, or a bracket is left over
// after tokens have been dropped.
static bool next_stop_follows(const Search *search) {
  const Trial *best = &search->best;
  if (best->reach >= smaller(search->tokens.count, search->error + REPAIR_HORIZON)) return false;
  int kind = search->tokens.items[best->reach].kind;
  return best->reach < search->error + PLAUSIBLE ||
         (best->repair.from < best->repair.to && (!kind || kind == '}'));
}

static void mark_line(Recovery *recovery, int line, bool has_message) {
  table_put(recovery->arena, &recovery->lines, &line, sizeof line, has_message ? recovery : NULL);
}

bool recovery_admits(Recovery *recovery, Location at) {
  recovery->last_line = location_line(at);
  recovery->last_was_said = recovery->last_line >= recovery->frontier &&
                            !table_get(&recovery->lines, &recovery->last_line, sizeof recovery->last_line);
  mark_line(recovery, recovery->last_line, true);
  return recovery->last_was_said;
}

bool recovery_find(Recovery *recovery, const Grammar *grammar, RepairTokens tokens, size_t error,
                   Repair *repair) {
  *recovery->spent += tokens.count + LEAST_SPENT;
  if (*recovery->spent > MAX_SPENT) return false;
  Search search = {.grammar = grammar,
                   .tokens = tokens,
                   .error = error,
                   .line_start = start_of_line(tokens, error),
                   .line_end = next_line(tokens, error)};
  VEC_EACH (token, tokens) search.open_braces += brace_weight(token->kind);
  search.before = ARENA_ARRAY(&search.arena, const Stack *, error + 1);
  search.before[0] = ARENA_NEW(&search.arena, Stack);
  for (size_t i = 0; i < error && search.before[i]; i++)
    search.before[i + 1] = shift(grammar, &search.arena, search.before[i], tokens.items[i].kind);
  if (search.before[error]) search_in_steps(&search);
  arena_free(&search.arena);
  if (recovery->last_was_said && finishes_earlier_line(&search))
    mark_line(recovery, recovery->last_line, false);
  if (next_stop_follows(&search)) mark_line(recovery, tokens.items[search.best.reach].line, true);
  recovery->frontier = tokens.items[error].line;
  *repair = search.best.repair;
  return search.best.reach > 0;
}
