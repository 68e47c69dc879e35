// One street of the town. Step t counts the paths to its corner t.
xp param STEPS;
u32 socket rx, tx;

u32 paths[t=STEPS];

main {
  u32 here ← 0;
  ∀t ∈ [0, STEPS) {
    here <+- rx[];
    tx[] ← here;
    paths[t] ← here;
  }
}
