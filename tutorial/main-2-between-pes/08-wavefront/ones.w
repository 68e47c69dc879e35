// The row's left edge: there is one path to each corner of the first street.
xp param STEPS;
socket tx;

∀t ∈ [0, STEPS) tx[] ← 1:u32;
