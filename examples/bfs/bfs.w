// Each vertex's distance from the root, by breadth-first search. A tile owns N vertices, and vertex v of the tile
// at (x, y) has the number (y * P + x) * N + v. A visit goes hop by hop to its vertex, first along x and then along y.
import registers;
xp param P, N, DEGREE;
socket east, west, north, south;
xp edges[v=N][e=DEGREE];
xp distance[v=N] = 32767; // the host sets the root's to 0

// The vertices whose edges are still to be visited. None is in it twice, so it is never full.
xp waiting[N], is_waiting[N];
xp fifo frontier = {.mem=waiting};

// A sender that finds one of these full waits on a microthread, while the other handlers go on.
wv stores[4][64];
fifo to_east = {.mem=stores[0], .socket=east}, to_west = {.mem=stores[1], .socket=west};
fifo to_north = {.mem=stores[2], .socket=north}, to_south = {.mem=stores[3], .socket=south};
#pragma uthread enable on

function reach(xp v, xp hops) {
  if (hops >= distance[v]) return;
  distance[v] <- hops;
  if (is_waiting[v]) return;
  is_waiting[v] <- 1;
  [[uthread.enable(off)]] frontier[] <- v;
}

function along_y(xp vertex, xp hops) {
  xp y <- vertex / (N * P);
  if (y > tile_y()) to_north[] <- visit(vertex, hops);
  else if (y < tile_y()) to_south[] <- visit(vertex, hops);
  else reach(vertex % N, hops);
}

function along_x(xp vertex, xp hops) {
  xp x <- vertex / N % P;
  if (x > tile_x()) to_east[] <- visit(vertex, hops);
  else if (x < tile_x()) to_west[] <- visit(vertex, hops);
  else along_y(vertex, hops);
}

forever dispatch(east) { visit(xp vertex, xp hops) { along_x(vertex, hops); } }
forever dispatch(west) { visit(xp vertex, xp hops) { along_x(vertex, hops); } }
forever dispatch(north) { visit(xp vertex, xp hops) { along_y(vertex, hops); } }
forever dispatch(south) { visit(xp vertex, xp hops) { along_y(vertex, hops); } }

∀v in [0, N) if (distance[v] == 0) frontier[] <- v;
forever {
  xp v <- frontier[];
  is_waiting[v] <- 0;
  ∀e in [0, DEGREE) along_x(edges[v][e], distance[v] + 1);
}
