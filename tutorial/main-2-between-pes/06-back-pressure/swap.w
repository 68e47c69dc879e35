// Trades its array for its partner's.
xp param N;
xp param FIRST;  // its own values count up from here
socket tx, rx;

sp mine[n=N], theirs[n=N];

let i ∈ [0, N);

∀i mine[i] ← FIRST + i;
parallel {
  ∀i tx[] ← mine[i];
  ∀i theirs[i] ← rx[];
}
