// Stores one result for each vector.
xp param W;     // elements in a result
xp param NVEC;  // results
socket rx;

hp y[v=NVEC][m=W];

∀vec ∈ [0, NVEC) ∀col ∈ [0, W) y[vec][col] ← rx[];
