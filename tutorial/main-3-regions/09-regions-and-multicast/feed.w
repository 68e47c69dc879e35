// The foot of a column: sends that column's element of each vector.
xp param COLUMN, NVEC;
socket tx;

∀v ∈ [0, NVEC) tx[] ← (sp)(COLUMN + v);
