// Operations that a team of PEs does together: each ROW, each COLUMN, or the whole GRID of a region.
// Every PE of the team makes the same calls in the same order. The team's first PE is its root.
// collectives.paint lays the routes, and collectives_line.w has the algorithms.
import collectives_line;
import patterns;

socket collective_row_fan, collective_row_funnel, collective_row_inward, collective_row_outward;
socket collective_column_fan, collective_column_funnel, collective_column_inward, collective_column_outward;

// The bits of collectives.paint.
xp const COLLECTIVE_BROADCAST = 1, COLLECTIVE_BROADCAST_FROM = 2, COLLECTIVE_REDUCE = 4;
xp const COLLECTIVE_ALL_REDUCE = 8, COLLECTIVE_SCATTER = 16, COLLECTIVE_GATHER = 32;
xp const COLLECTIVE_HALO = 64, COLLECTIVE_POSITION = 128, COLLECTIVE_ALL_GATHER = 256;
xp const COLLECTIVE_REDUCE_SCATTER = 512, COLLECTIVE_ALL_TO_ALL = 1024;
xp const COLLECTIVE_LOCATED = COLLECTIVE_POSITION | COLLECTIVE_BROADCAST_FROM | COLLECTIVE_ALL_TO_ALL;

inline function collective_listed(xp const team, xp const calls) {
  static_assert(team == ROW || team == COLUMN || team == GRID, "a team is ROW, COLUMN or GRID");
  return (team == COLUMN || collective_row_calls & calls) && (team == ROW || collective_column_calls & calls);
}

// Positions are settled at power-on, so that asking for one is no collective call.
if (collective_row_calls & COLLECTIVE_LOCATED) line_locate(ROW, collective_row_fan);
if (collective_column_calls & COLLECTIVE_LOCATED) line_locate(COLUMN, collective_column_fan);

// ---- The team

inline function collective_check_team(xp const team) {
  static_assert(collective_listed(team, -1), "the layout's collective_code lists no collective for this team");
}

inline function team_size(xp const team) {
  collective_check_team(team);
  if (team == GRID) return (i32)collective_row_size * (i32)collective_column_size;
  else return line_size(team);
}

inline function is_root(xp const team) -> xp {
  collective_check_team(team);
  return (team == COLUMN || collective_row_first) && (team == ROW || collective_column_first);
}

inline function is_last(xp const team) -> xp {
  collective_check_team(team);
  return (team == COLUMN || collective_row_last) && (team == ROW || collective_column_last);
}

inline function position(xp const team) {
  static_assert(collective_listed(team, COLLECTIVE_POSITION),
                "no routes: add position(...) for this team to the layout's collective_code");
  if (team == ROW) return collective_row_position;
  else if (team == COLUMN) return collective_column_position;
  else return (i32)collective_column_position * collective_row_size + collective_row_position;
}

// ---- Broadcast and reduce. On a grid, the first column joins the roots of the rows.

inline function collective_broadcast<T>(xp const team, T v[]) {
  if (team == COLUMN || (team == GRID && collective_row_first))
    line_broadcast(COLUMN, collective_column_fan, v);
  if (team != COLUMN) line_broadcast(ROW, collective_row_fan, v);
}

inline function collective_reduce<T>(xp const team, T v[], function f) {
  static_assert(is_constant(v.size), "a reduction chooses its algorithm by its size, which must be a constant");
  if (team != COLUMN) line_reduce(ROW, collective_row_fan, collective_row_funnel, collective_row_inward, v, f);
  if (team == COLUMN || (team == GRID && collective_row_first))
    line_reduce(COLUMN, collective_column_fan, collective_column_funnel, collective_column_inward, v, f);
}

function broadcast<T>(xp const team, T v[]) {
  static_assert(collective_listed(team, COLLECTIVE_BROADCAST),
                "no routes: add broadcast(...) for this team to the layout's collective_code");
  collective_broadcast(team, v);
}

function broadcast_from<T>(xp const team, i32 source, T v[]) {
  static_assert(collective_listed(team, COLLECTIVE_BROADCAST_FROM),
                "no routes: add broadcast_from(...) for this team to the layout's collective_code");
  i32 const size = team_size(team), width = collective_row_size;
  assert(source >= 0 && source < size);
  xp x <- team == GRID ? source % width : source, y <- team == GRID ? source / width : source;
  if (!is_constant(v.size) || v.size > 0) {
    if (team != COLUMN) line_broadcast_from(ROW, collective_row_fan, collective_row_funnel, x, v);
    if (team != ROW) line_broadcast_from(COLUMN, collective_column_fan, collective_column_funnel, y, v);
  }
}

function reduce_to_root<T>(xp const team, T v[], function f) {
  static_assert(collective_listed(team, COLLECTIVE_REDUCE),
                "no routes: add reduce_to_root(...) for this team to the layout's collective_code");
  collective_reduce(team, v, f);
}

function all_reduce<T>(xp const team, T v[], function f) {
  static_assert(collective_listed(team, COLLECTIVE_ALL_REDUCE),
                "no routes: add all_reduce(...) for this team to the layout's collective_code");
  collective_reduce(team, v, f);
  collective_broadcast(team, v);
}

// ---- Scatter and gather. On a grid, the first column relays each row's parts, and keeps only its own.

inline function collective_check_whole<T>(xp const team, T const whole[], T const part[]) {
  if (is_constant(whole.size + part.size))
    static_assert(whole.size == (i32)team_size(team) * part.size,
                  "the whole must hold one part for each PE of the team");
  else
    assert(whole.size == (i32)team_size(team) * part.size);
}

// Deals one share to each PE after the first. `whole` starts with the first's own.
inline function collective_deal<T>(socket fan, xp const size, xp share, T const whole[]) {
  if (size > 1) {
    ∀k in [1, size) {
      line_deal_next(fan);
      ∀i in [0, share) fan[] <- whole[k * share + i];
    }
    line_end_deal(fan);
  }
}

inline function collective_scatter<T>(xp const team, T part[], T const whole[]) {
  xp const width = team == COLUMN ? 1 : collective_row_size, height = team == ROW ? 1 : collective_column_size;
  if (is_constant(part.size) && part.size == 0) {
    if (is_root(team)) collective_check_whole(team, whole, part);
  } else if (team != COLUMN && !collective_row_first) {
    line_receive(collective_row_fan, part);
  } else if (team != ROW && !collective_column_first) {
    line_receive(collective_column_fan, part);
    if (width > 1) {
      ∀k in [1, width) {
        line_deal_next(collective_row_fan);
        line_relay(collective_row_fan, collective_column_fan, part);
      }
      line_end_deal(collective_row_fan);
    }
  } else {
    collective_check_whole(team, whole, part);
    collective_deal(collective_column_fan, height, width * part.size, whole);
    collective_deal(collective_row_fan, width, part.size, whole);
    ∀i in [0, part.size) part[i] <- whole[i];
  }
}

inline function collective_gather<T>(xp const team, T whole[], T const part[]) {
  xp const width = team == COLUMN ? 1 : collective_row_size, height = team == ROW ? 1 : collective_column_size;
  if (is_constant(part.size) && part.size == 0) {
    if (is_root(team)) collective_check_whole(team, whole, part);
  } else if (team != COLUMN && !collective_row_first) {
    line_send(collective_row_funnel, part);
    line_end_turn(ROW, collective_row_funnel, part.size > 0);
  } else if (team != ROW && !collective_column_first) {
    line_send(collective_column_funnel, part);
    if (width > 1) ∀k in [1, width) line_relay(collective_column_funnel, collective_row_funnel, part);
    line_end_turn(COLUMN, collective_column_funnel, part.size > 0);
  } else {
    collective_check_whole(team, whole, part);
    ∀i in [0, part.size) whole[i] <- part[i];
    if (width > 1) line_receive(collective_row_funnel, whole.slice(part.size, width * part.size));
    if (height > 1) line_receive(collective_column_funnel, whole.slice(width * part.size, whole.size));
  }
}

function scatter<T>(xp const team, T part[], T const whole[]) {
  static_assert(collective_listed(team, COLLECTIVE_SCATTER),
                "no routes: add scatter(...) for this team to the layout's collective_code");
  collective_scatter(team, part, whole);
}

function gather<T>(xp const team, T whole[], T const part[]) {
  static_assert(collective_listed(team, COLLECTIVE_GATHER),
                "no routes: add gather(...) for this team to the layout's collective_code");
  collective_gather(team, whole, part);
}

function all_gather<T>(xp const team, T whole[], T const part[]) {
  static_assert(collective_listed(team, COLLECTIVE_ALL_GATHER),
                "no routes: add all_gather(...) for this team to the layout's collective_code");
  collective_gather(team, whole, part);
  collective_broadcast(team, whole);
}

function reduce_scatter<T>(xp const team, T part[], T whole[], function f) {
  static_assert(collective_listed(team, COLLECTIVE_REDUCE_SCATTER),
                "no routes: add reduce_scatter(...) for this team to the layout's collective_code");
  collective_reduce(team, whole, f);
  collective_scatter(team, part, whole);
}

// ---- All to all. On a grid, each part first goes along its row to the right column.

function all_to_all<T>(xp const team, T to[], T const from[]) {
  static_assert(collective_listed(team, COLLECTIVE_ALL_TO_ALL),
                "no routes: add all_to_all(...) for this team to the layout's collective_code");
  static_assert(is_constant(to.size + from.size), "all_to_all needs arrays whose sizes are constants");
  static_assert(to.size == from.size && from.size % team_size(team) == 0,
                "both arrays must hold one part for each PE of the team");
  xp const height = collective_column_size, row = from.size / height;
  if (from.size == 0) {
    return;
  } else if (team == COLUMN || (team == GRID && collective_row_size == 1)) {
    line_all_to_all(COLUMN, collective_column_inward, collective_column_outward, to, from);
  } else if (team == ROW || height == 1) {
    line_all_to_all(ROW, collective_row_inward, collective_row_outward, to, from);
  } else {
    T between[from.size];
    ∀y in [0, height)
      line_all_to_all(ROW, collective_row_inward, collective_row_outward,
                      between.slice(y * row, y * row + row), from.slice(y * row, y * row + row));
    line_all_to_all(COLUMN, collective_column_inward, collective_column_outward, to, between);
  }
}

// ---- Halo exchange

// A vector lies along its team's line. Otherwise u is [y][x] or [y][x][z], and rows go first, so that the
// columns carry the corners.
function halo<T>(xp const team, T u[][][], xp const depth) {
  static_assert(collective_listed(team, COLLECTIVE_HALO),
                "no routes: add halo(...) for this team to the layout's collective_code");
  if (u.given_rank == 3) {
    collective_halo(team, u.transpose(), u, depth);
  } else if (u.given_rank == 2) {
    collective_halo(team, u.transpose(1).transpose(), u.transpose(), depth);
  } else {
    static_assert(team != GRID, "halo on a GRID needs an array of two or three dimensions");
    collective_halo(team, u.transpose(1).transpose(), u.transpose(1).transpose(), depth);
  }
}

inline function collective_halo<T>(xp const team, T by_x[][][], T by_y[][][], xp const depth) {
  if (team != COLUMN) line_halo(ROW, collective_row_inward, collective_row_outward, by_x, depth);
  if (team != ROW) line_halo(COLUMN, collective_column_inward, collective_column_outward, by_y, depth);
}
