// In each round, replaces its vector by the sum of all the other members' vectors.
xp param N, ROUNDS;
i32 socket gather, spread;

i32 v[n=N];  // loaded by the Makefile

let i ∈ [0, N);

∀round ∈ [0, ROUNDS) {
  ∀i gather[] ← v[i];
  gather.flip;
  ∀i v[i] ← spread[] - v[i];
}
