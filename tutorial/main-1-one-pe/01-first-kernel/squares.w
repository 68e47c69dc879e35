// Adds up the first N squares.
xp param N;
xp total;

∀k ∈ [1, N + 1) total <+- k * k;
print("the first {} squares add up to {}", N, total);
