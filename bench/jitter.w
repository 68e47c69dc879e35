// `cell`, but each PE dawdles for a time that its own generator draws, so that no timing repeats.
import registers;

xp param STEPS;
sp socket east, west, north, south;  // named for the way they flow

sp u[n=1];
u16 state, turns;

main {
  sp here <- u[0];
  state <- tile_x() * 251 + tile_y() * 7919;
  ∀t in [0, STEPS) {
    state <- state * 25173 + 13849;
    turns <- state >> 13;
    while (turns != 0) turns -= 1;
    sp left[1], right[1], below[1], above[1];
    parallel {
      east[] <- here;
      west[] <- here;
      north[] <- here;
      south[] <- here;
      left[0] <- east[];
      right[0] <- west[];
      below[0] <- north[];
      above[0] <- south[];
    }
    sp around <- ((below[0] + above[0]) + left[0]) + right[0];
    here <- here * 0.5;
    here <+- around * 0.125;
  }
  u[0] <- here;
}
