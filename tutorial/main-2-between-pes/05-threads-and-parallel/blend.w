// Works out its weights while two streams come in, and then blends the streams.
xp param N;
socket west, east;

sp a[n=N], b[n=N], weight[n=N], y[n=N];

let i ∈ [0, N);

parallel {
  ∀i a[i] ← west[];
  ∀i b[i] ← east[];
  ∀i weight[i] ← (sp)i / N;
}
∀i y[i] ← a[i] + weight[i] * b[i];
