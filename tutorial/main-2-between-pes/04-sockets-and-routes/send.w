// Sends the first N odd numbers.
xp param N;
socket tx;

xp x[n=N];

∀i ∈ [0, N) x[i] ← 2 * i + 1;
∀i ∈ [0, N) tx[] ← x[i];
