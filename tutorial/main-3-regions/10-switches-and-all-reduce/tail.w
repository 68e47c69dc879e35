// Ends each round, by setting every switch back to its first position.
xp param ROUNDS;
socket gather;

wv const rewind = {0x0000, 0x0180};  // reset; not for the core

∀round ∈ [0, ROUNDS) gather[] ← control(rewind);
