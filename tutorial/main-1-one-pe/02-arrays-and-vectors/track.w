// From a falling stone's places, one a second: its speeds, every second place, and the sum of its speeds.
xp param N;  // seconds

sp place[n=N + 1];
sp speed[n=N];
sp coarse[n=N / 2];
sp distance;

let t ∈ [0, N);

∀k ∈ [0, N + 1) place[k] ← 5 * k * k;
∀t speed[t] ← place[t + 1] - place[t];
∀k ∈ [0, N / 2) coarse[k] ← place[2 * k];
distance ← ∑ k ∈ [0, N) speed[k];
