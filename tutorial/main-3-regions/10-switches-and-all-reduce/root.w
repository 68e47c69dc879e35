// In each round, adds up the members' vectors and sends the total to them all.
xp param W, N, ROUNDS;
i32 socket gather, spread;

i32 total[n=N];

let i ∈ [0, N);

∀round ∈ [0, ROUNDS) {
  ∀i total[i] ← gather[];
  ∀member ∈ [1, W) ∀i total[i] <+- gather[];
  ∀i spread[] ← total[i];
}
