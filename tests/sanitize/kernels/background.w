// peer: talk
// A transfer that runs for ever shares a word with main.
sp socket rx;
sp total, seen, x[100];
∀i in [0, ∞) total <+- rx[];                         // finds: race: total
∀i in [0, 100) if (x[i] < 1.) x[i] <- 1.;
seen <- total;                                       // other
