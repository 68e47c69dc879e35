// Files each day's report, and replies with the record so far.
xp param DAYS;
sp socket report, reply;

sp highs[day=DAYS];

main {
  sp record ← -273.;
  ∀d ∈ [0, DAYS) {
    highs[d] ← report[];
    record ← max(record, highs[d]);
    reply[] ← record;
  }
}
