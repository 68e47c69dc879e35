// Sends each vector one element at a time, and then asks for its result.
xp param N;     // elements in a vector
xp param NVEC;  // vectors
socket tx;

hp x[v=NVEC][n=N];  // loaded by the Makefile

∀vec ∈ [0, NVEC) {
  ∀row ∈ [0, N) tx[] ← wavelet(x[vec][row], row);
  tx[] ← flush();
}
