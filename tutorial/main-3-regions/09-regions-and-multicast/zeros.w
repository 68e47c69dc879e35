// The start of a row: each sum begins at 0.
xp param NVEC;
socket tx;

∀v ∈ [0, NVEC) tx[] ← 0:sp;
