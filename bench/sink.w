// The end of a pipeline: adds up what comes out.
xp param STEPS, B;
sp socket rx;
sp u[n=B];

∀t in [0, STEPS) ∀k in [0, B) u[k] <+- rx[];
