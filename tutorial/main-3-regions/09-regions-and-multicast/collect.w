// The end of a row: keeps the finished sums.
xp param NVEC;
socket rx;

sp y[v=NVEC];

∀v ∈ [0, NVEC) y[v] ← rx[];
