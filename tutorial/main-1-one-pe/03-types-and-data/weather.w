// Turns a thermometer's readings into degrees Fahrenheit, and finds their mean.
xp param N;

xp tenths[n=N];  // tenths of a degree Celsius; loaded by the Makefile
hp degrees[n=N];
sp mean;

function fahrenheit(sp reading) -> sp {
  return reading * 0.18 + 32.0;
}

function average(hp values[], xp count) -> sp {
  sp total ← 0;
  ∀i ∈ [0, count) total <+- values[i];
  return total / count;
}

∀i ∈ [0, N) degrees[i] ← fahrenheit(tenths[i]);
mean ← average(degrees, N);
