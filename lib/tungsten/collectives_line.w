// The algorithms of collectives.w, on one line of PEs: a row or a column. A line has up to four links.
//
//              first      between      last
//   fan          o ---+------+-------> o      from the first to all, or by switches to one at a time
//   funnel       o <--+------+-------- o      to the first, from each of the others in turn
//   inward       o <- o <--- o <------ o      to the neighbour nearer the first
//   outward      o -> o ---> o ------> o      to the neighbour farther from it
//
// Every call leaves the links empty and their switches as it found them, so any call may follow any other.
import registers;

xp const ROW = 1, COLUMN = 2, GRID = 3;

// collectives.paint binds these. `calls` has a bit for each collective that the layout lists.
xp param collective_row_size = 1, collective_row_calls = 0;
xp param collective_row_first = 1, collective_row_last = 1;
xp param collective_column_size = 1, collective_column_calls = 0;
xp param collective_column_first = 1, collective_column_last = 1;

// Each router on the way obeys these, and no core sees them.
wv const line_advance = {0, 0x0140}, line_reset = {0, 0x0180};

// How far this PE is from the first of its row and of its column, or -1 until it has asked.
xp collective_row_position = -1, collective_column_position = -1;

inline function line_size(xp const axis) {
  return axis == ROW ? collective_row_size : collective_column_size;
}

inline function line_is_first(xp const axis) {
  return axis == ROW ? collective_row_first : collective_column_first;
}

inline function line_is_last(xp const axis) {
  return axis == ROW ? collective_row_last : collective_column_last;
}

inline function line_send<T>(socket to, T const v[]) { ∀i in [0, v.size) to[] <- v[i]; }
inline function line_receive<T>(socket from, T v[]) { ∀i in [0, v.size) v[i] <- from[]; }

// Passes on as many elements as `like` has.
inline function line_relay<T>(socket to, socket from, T const like[]) {
  ∀i in [0, like.size) {
    T passing <- from[];
    to[] <- passing;
  }
}

// ---- The fan

inline function line_broadcast<T>(xp const axis, socket fan, T v[]) {
  xp const first = line_is_first(axis), last = line_is_last(axis);
  if (!first) line_receive(fan, v);
  else if (!last) line_send(fan, v);
}

// The first advance turns each router to its own core, and each later one opens the way to the next PE.
inline function line_deal_next(socket fan) { fan[] <- control(line_advance); }
inline function line_end_deal(socket fan) { fan[] <- control(line_reset); }

// A layout may be moved, copied or mirrored, so a PE learns its position from the first PE's place.
inline function line_locate(xp const axis, socket fan) -> xp {
  xp known <- axis == ROW ? collective_row_position : collective_column_position;
  if (known < 0) {
    xp here <- axis == ROW ? tile_x() : tile_y();
    xp const first = line_is_first(axis), last = line_is_last(axis);
    if (first && !last) fan[] <- here;
    known <- first ? 0 : abs(here - (xp)fan[]);
    if (axis == ROW) collective_row_position <- known;
    else collective_column_position <- known;
  }
  return known;
}

// ---- The funnel

// Every PE but the first ends its turn, which lets the next one through. The last returns all the switches.
// A flip is free, but only data ahead of it proves that the turn had come; an advance waits for the turn.
inline function line_end_turn(xp const axis, socket funnel, xp has_sent) {
  xp const last = line_is_last(axis);
  if (last) funnel[] <- control(line_reset);
  else if (has_sent) funnel.flip;
  else funnel[] <- control(line_advance);
}

inline function line_broadcast_from<T>(xp const axis, socket fan, socket funnel, xp source, T v[]) {
  xp const first = line_is_first(axis), last = line_is_last(axis);
  if (first) {
    if (!last && source > 0) line_receive(funnel, v);
  } else if (source > 0) {
    xp is_source <- source == (axis == ROW ? collective_row_position : collective_column_position);
    if (is_source) line_send(funnel, v);
    line_end_turn(axis, funnel, is_source && v.size > 0);
  }
  line_broadcast(axis, fan, v);
}

// ---- Reduction
//
// The line is cut into groups. Each adds along the inward link, as a pipeline, and its first PE sends the result
// down the funnel. A core on the way costs more cycles than a router, but the root reads the groups one by one.
// So short vectors want groups of one PE, a star, and long vectors one group, a chain.

function line_reduce_cycles(i32 size, i32 group, i32 wavelets) -> i32 {
  i32 const core = 9, hop = 2, grouping = 30;
  i32 groups <- (size + group - 1) / group;
  if (groups == 1) return core * (size - 1) + wavelets;
  if (group == 1) return max(hop * (size - 1) + wavelets, (size - 1) * wavelets);
  return grouping + core * (group - 1) + max(hop * (size - group) + wavelets, groups * wavelets);
}

// The whole line, or a power of two.
function line_best_group(xp size, xp wavelets) -> xp {
  xp best <- size;
  i32 group <- 1;
  while (group < size) {
    if (line_reduce_cycles(size, group, wavelets) < line_reduce_cycles(size, best, wavelets)) best <- group;
    group *= 2;
  }
  return best;
}

inline function line_combine<T>(T const own[], xp i, socket from, function f) -> T {
  T theirs <- from[];
  return f(own[i], theirs);
}

inline function line_absorb<T>(socket from, xp const times, T v[], function f) {
  ∀k in [0, times) ∀i in [0, v.size) v[i] <- line_combine(v, i, from, f);
}

inline function line_reduce<T>(xp const axis, socket fan, socket funnel, socket inward, T v[], function f) {
  xp const size = line_size(axis), first = line_is_first(axis), last = line_is_last(axis);
  xp const is_narrow = same_type(T, xp) || same_type(T, u16) || same_type(T, hp);
  xp const group = line_best_group(size, is_narrow ? (v.size + 1) / 2 : v.size);
  if (size == 1 || v.size == 0) {
    return;
  } else if (first) {
    if (group > 1 && group < size) line_locate(axis, fan);
    if (group > 1) line_absorb(inward, 1, v, f);
    if (group < size) line_absorb(funnel, (size - 1) / group, v, f);
  } else if (group == 1) {
    line_send(funnel, v);
    line_end_turn(axis, funnel, 1);
  } else if (group == size) {
    if (last) line_send(inward, v);
    else ∀i in [0, v.size) inward[] <- line_combine(v, i, inward, f);
  } else {
    xp member <- line_locate(axis, fan) & (group - 1);
    if (member > 0) line_end_turn(axis, funnel, 0);
    if (last || member == group - 1) {
      if (member > 0) line_send(inward, v);
      else line_send(funnel, v);
    } else if (member > 0) {
      ∀i in [0, v.size) inward[] <- line_combine(v, i, inward, f);
    } else {
      ∀i in [0, v.size) funnel[] <- line_combine(v, i, inward, f);
    }
    if (member == 0) line_end_turn(axis, funnel, 1);
  }
}

// ---- Neighbours

// One direction of an all-to-all. A PE sends its parts for the PEs ahead, nearest first. Then come those of
// each PE behind it in turn: it keeps the first of them, and passes on the rest.
inline function line_shift<T>(xp const size, xp const is_start, xp const is_end, xp const way, xp here,
                              socket link, T to[], T const from[]) {
  xp const share = from.size / size;
  xp ahead <- way > 0 ? size - 1 - here : here;
  if (!is_end) ∀k in [1, ahead + 1) ∀i in [0, share) link[] <- from[(here + way * k) * share + i];
  if (!is_start) ∀k in [1, size - ahead) {
    ∀i in [0, share) to[(here - way * k) * share + i] <- link[];
    if (!is_end) line_relay(link, link, from.slice(0, ahead * share));
  }
}

inline function line_all_to_all<T>(xp const axis, socket inward, socket outward, T to[], T const from[]) {
  xp const size = line_size(axis), first = line_is_first(axis), last = line_is_last(axis);
  xp const share = from.size / size;
  xp here <- axis == ROW ? collective_row_position : collective_column_position;
  ∀i in [0, share) to[here * share + i] <- from[here * share + i];
  parallel {
    line_shift(size, first, last, 1, here, outward, to, from);
    line_shift(size, last, first, -1, here, inward, to, from);
  }
}

// The outer dimension of u runs along the line, and has `depth` ghost layers at each end.
inline function line_halo<T>(xp const axis, socket inward, socket outward, T u[][][], xp const depth) {
  xp const first = line_is_first(axis), last = line_is_last(axis), end = u.size;
  static_assert(depth > 0 && end >= 3 * depth,
                "halo needs ghost cells at both ends, and as many of its own between");
  let i in [0, depth);
  let j in [0, u.size(1));
  let k in [0, u.size(2));
  parallel {
    if (!first) ∀i ∀j ∀k inward[] <- u[depth + i][j][k];
    if (!last) ∀i ∀j ∀k outward[] <- u[end - 2 * depth + i][j][k];
    if (!first) ∀i ∀j ∀k u[i][j][k] <- outward[];
    if (!last) ∀i ∀j ∀k u[end - depth + i][j][k] <- inward[];
  }
}
