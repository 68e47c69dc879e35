// One vector instruction over N elements. Its second source lies OFFSET words past a multiple of 8.
import stopwatch;
xp param N, OP, OFFSET;

xp const COPY_HALF = 0, COPY_SINGLE = 1, FMA_HALF = 2, FMA_SINGLE = 3, ADD_SINGLE = 4;
hp h[N] bank(0), g[N] bank(OFFSET), half_factor;
sp s[N] bank(0), t[N] bank(OFFSET), factor;
let i in [0, N);

start();
if (OP == COPY_HALF) ∀i h[i] <- g[i];
if (OP == COPY_SINGLE) ∀i s[i] <- t[i];
if (OP == FMA_HALF) ∀i h[i] <+- g[i] * half_factor;
if (OP == FMA_SINGLE) ∀i s[i] <+- t[i] * factor;
if (OP == ADD_SINGLE) ∀i s[i] <- s[i] + t[i];
stop();
