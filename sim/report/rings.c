// Finds the rings of PEs that wait for one another, which the log reports as deadlocks.
//
// A *component* is a largest set of nodes that can all reach one another, so every ring lies in one. Tarjan's
// algorithm finds them. A component can hold very many rings: where each PE of a grid waits for its four
// neighbours, the whole grid is one. The user is best served by the shortest, here two neighbours. So a
// breadth-first search from each PE in turn finds the shortest ring through it, and that PE is then *ruled
// out* of the later searches. Ruling out also removes the nodes that nothing else leads to, so a single ring
// through a million PEs costs one search, not a million.
//
// Nothing recurses, since a ring may pass through every tile.
#include "report/rings.h"

#include <stdlib.h>

// Once the searches have taken this many steps for each node, a component keeps the best ring so far.
enum { STEPS_PER_NODE = 16, LEAST_STEPS = 20000000 };

typedef struct Mark {
  uint32_t order, low; // Tarjan's; `order` is 0 until the node is visited
  uint32_t component;  // the `order` of its root; 0 until that is known; NOWHERE once it is ruled out
  uint32_t edge;       // the next to follow
  uint32_t entries;    // edges into it from its component
  uint32_t search, parent;
} Mark;

typedef struct Finder {
  const Waits *waits;
  Arena scratch;
  Mark *marks;
  Indexes path, open, level, next_level, best;
  uint32_t visits, searches, best_length;
  int64_t steps_left;
  WaitRings rings;
} Finder;

#define EACH_EDGE(edge, waits, node)                                                                         \
  for (uint32_t edge = (waits)->nodes.items[node].first_edge; (edge) < waits_edges_end(waits, node); (edge)++)

static bool is_pe(const Finder *finder, uint32_t node) {
  return finder->waits->nodes.items[node].kind == NODE_PE;
}

static void keep_ring(Finder *finder, uint32_t start, uint32_t last, uint32_t length) {
  finder->best_length = length;
  finder->best.count = 0;
  for (uint32_t node = last; node != start; node = finder->marks[node].parent)
    VEC_PUSH(&finder->scratch, finder->best, node);
  VEC_PUSH(&finder->scratch, finder->best, start);
}

// A ring's length is its number of PEs, so a node of a path joins the level that reaches it.
static void search_from(Finder *finder, uint32_t start) {
  const Waits *waits = finder->waits;
  uint32_t search = ++finder->searches, component = finder->marks[start].component;
  finder->level.count = finder->next_level.count = 0;
  VEC_PUSH(&finder->scratch, finder->level, start);
  for (uint32_t length = 1; length < finder->best_length && finder->level.count; length++) {
    for (size_t i = 0; i < finder->level.count; i++) {
      uint32_t node = finder->level.items[i];
      EACH_EDGE(edge, waits, node) {
        uint32_t to = waits->edges.items[edge];
        Mark *mark = &finder->marks[to];
        finder->steps_left--;
        if (to == start) {
          keep_ring(finder, start, node, length);
          return;
        }
        if (mark->component != component || mark->search == search) continue;
        mark->search = search;
        mark->parent = node;
        Indexes *level = is_pe(finder, to) ? &finder->next_level : &finder->level;
        VEC_PUSH(&finder->scratch, *level, to);
      }
    }
    Indexes done = finder->level;
    finder->level = finder->next_level;
    finder->next_level = done;
    finder->next_level.count = 0;
  }
}

// Takes out a PE whose rings have been tried, and with it every node that nothing else leads to.
static void rule_out(Finder *finder, uint32_t start) {
  uint32_t component = finder->marks[start].component;
  finder->marks[start].component = NOWHERE;
  finder->level.count = 0;
  VEC_PUSH(&finder->scratch, finder->level, start);
  while (finder->level.count) {
    uint32_t node = finder->level.items[--finder->level.count];
    EACH_EDGE(edge, finder->waits, node) {
      uint32_t to = finder->waits->edges.items[edge];
      if (finder->marks[to].component != component || --finder->marks[to].entries) continue;
      finder->marks[to].component = NOWHERE;
      VEC_PUSH(&finder->scratch, finder->level, to);
    }
  }
}

static int compare_nodes(const void *a, const void *b) {
  uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
  return (left > right) - (left < right);
}

static void find_shortest(Finder *finder, uint32_t *members, size_t count) {
  uint32_t component = finder->marks[members[0]].component;
  size_t pes = 0;
  for (size_t i = 0; i < count; i++) {
    EACH_EDGE(edge, finder->waits, members[i]) {
      Mark *mark = &finder->marks[finder->waits->edges.items[edge]];
      mark->entries += mark->component == component;
    }
    if (is_pe(finder, members[i])) members[pes++] = members[i];
  }
  qsort(members, pes, sizeof *members, compare_nodes);
  finder->best_length = UINT32_MAX;
  for (size_t i = 0; i < pes && (i == 0 || finder->steps_left > 0); i++) {
    if (finder->marks[members[i]].component != component) continue;
    search_from(finder, members[i]);
    rule_out(finder, members[i]);
  }
  if (finder->best_length == UINT32_MAX) return;
  Arena *arena = finder->waits->ending->arena;
  uint32_t length = (uint32_t)finder->best.count, *nodes = ARENA_ARRAY(arena, uint32_t, length);
  for (uint32_t i = 0; i < length; i++) nodes[i] = finder->best.items[length - 1 - i];
  VEC_PUSH(arena, finder->rings, (WaitRing){nodes, length});
}

static void enter(Finder *finder, uint32_t node) {
  Mark *mark = &finder->marks[node];
  mark->order = mark->low = ++finder->visits;
  mark->edge = finder->waits->nodes.items[node].first_edge;
  VEC_PUSH(&finder->scratch, finder->path, node);
  VEC_PUSH(&finder->scratch, finder->open, node);
}

static void leave(Finder *finder, uint32_t node) {
  const Mark *mark = &finder->marks[node];
  if (--finder->path.count) {
    Mark *parent = &finder->marks[finder->path.items[finder->path.count - 1]];
    if (mark->low < parent->low) parent->low = mark->low;
  }
  if (mark->low != mark->order) return;
  size_t end = finder->open.count;
  while (!mark->component) finder->marks[finder->open.items[--finder->open.count]].component = mark->order;
  find_shortest(finder, &finder->open.items[finder->open.count], end - finder->open.count);
}

static void explore(Finder *finder, uint32_t root) {
  enter(finder, root);
  while (finder->path.count) {
    uint32_t node = finder->path.items[finder->path.count - 1];
    Mark *mark = &finder->marks[node];
    if (mark->edge == waits_edges_end(finder->waits, node)) {
      leave(finder, node);
      continue;
    }
    uint32_t to = finder->waits->edges.items[mark->edge++];
    if (finder->marks[to].component) continue;
    if (!finder->marks[to].order)
      enter(finder, to);
    else if (finder->marks[to].order < mark->low)
      mark->low = finder->marks[to].order;
  }
}

static int compare_rings(const void *a, const void *b) {
  return compare_nodes(((const WaitRing *)a)->nodes, ((const WaitRing *)b)->nodes);
}

WaitRings rings_find(const Waits *waits, bool (*takes_part)(const Ending *ending, uint32_t tile)) {
  uint32_t count = (uint32_t)waits->nodes.count;
  Finder finder = {.waits = waits, .steps_left = LEAST_STEPS + (int64_t)STEPS_PER_NODE * count};
  finder.marks = ARENA_ARRAY(&finder.scratch, Mark, count);
  for (uint32_t node = 0; node < count; node++)
    if (is_pe(&finder, node) && !takes_part(waits->ending, waits->nodes.items[node].tile))
      finder.marks[node].component = NOWHERE;
  for (uint32_t node = 0; node < count; node++)
    if (is_pe(&finder, node) && !finder.marks[node].component) explore(&finder, node);
  arena_free(&finder.scratch);
  if (finder.rings.count) qsort(finder.rings.items, finder.rings.count, sizeof(WaitRing), compare_rings);
  return finder.rings;
}
