// Reports each day's highest temperature, and counts the days that set a record.
xp param DAYS, HOURS;
sp socket report, reply;

sp temperature[day=DAYS][hour=HOURS];  // loaded by the Makefile
xp records;

function highest(sp row[]) -> sp {
  sp best ← row[0];
  ∀h ∈ [1, HOURS)
    if (row[h] > best) best ← row[h];
  return best;
}

main {
  sp record ← -273.;
  ∀d ∈ [0, DAYS) {
    sp high ← highest(temperature[d]);
    if (high > record) records <+- 1;
    report[] ← high;
    record ← reply[];
  }
}
