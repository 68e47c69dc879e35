// Stores ten times each value that arrives.
xp param N;
socket rx;

xp y[n=N];

∀i ∈ [0, N) y[i] ← 10 * rx[];
