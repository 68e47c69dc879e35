socket rx, tx;
xp total, replies, seen;
function twice(xp v) {
  xp sum = 0;
  ∀i in [0, 2) sum += v;
  return sum;
}
forever dispatch(rx) {
  reply(xp v) { total += v; replies += 1; }
}
parallel {
  ∀i in [0, 3) tx[] <- multiply(i, 10);
  ∀i in [0, 3) tx[] <- multiply(i, 100);
}
await (replies == 6);
seen <- total;
print("{} {:x}", twice(total), total);
