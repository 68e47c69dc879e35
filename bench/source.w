// The start of a pipeline: sends vectors of ones.
xp param STEPS, B;
sp socket tx;
sp ones[B];

∀k in [0, B) ones[k] <- 1.0;
∀t in [0, STEPS) ∀k in [0, B) tx[] <- ones[k];
