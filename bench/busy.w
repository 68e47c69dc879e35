// Scalar work for a long time, and then a wavelet for the PEs that wait.
xp param STEPS;
socket tx;
u32 noise;

∀t in [0, STEPS) ∀k in [0, 10000) noise <- (noise >> 3) * 5 + k;
tx[] <- noise;
