socket rx, tx;
xp sum;
forever dispatch(rx) {
  add(xp amount) {
    sum <+- amount;
    if (sum < 6) tx[] <- sum;
  }
}
