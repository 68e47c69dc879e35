// A slow source: each value that it sends costs a division.
xp param N;
sp param SCALE;
socket tx;

∀i ∈ [0, N) tx[] ← SCALE / (i + 1);
