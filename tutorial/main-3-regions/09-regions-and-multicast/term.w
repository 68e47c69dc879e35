// Holds one element of the matrix, and adds its term to each sum that passes.
xp param NVEC;
sp socket column, sums;

sp a;  // loaded by the Makefile

∀v ∈ [0, NVEC) sums[] ← sums[] + a * column[];
