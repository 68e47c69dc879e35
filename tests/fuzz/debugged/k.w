struct Pair { xp count; sp mean; };
socket tx, rx;
sp table[row=3][col=4];
struct Pair pairs[n=3];

function total(sp values[], xp n) -> sp {
  sp sum <- 0.;
  ∀k in [0, n) if (values[k] > 1.) sum <- sum * 0.5 + values[k];
  return sum;
}

∀i in [0, 3) ∀j in [0, 4) table[i][j] <- 10 * i + j;
∀i in [0, 3) {
  pairs[i].mean <- total(table[i], 4 - i);
  print("row {}", i);
  parallel {
    tx[] <- add(i + 1);
    pairs[i].count <- rx[];
  }
}
