// The PE's cycle counter.
import arch_hdr;

// Sets the counter to 0 and starts it.
inline function timer_start() {
  u16 counter[3] address(CE_TSC_ADDR), enable address(CE_PERF_CNTR_CTRL_ADDR);
  enable <- enable & 0xfffb;
  ∀w in [0, 3) counter[w] <- 0;
  enable <- enable | 4;
}

inline function timer_stop() {
  u16 enable address(CE_PERF_CNTR_CTRL_ADDR);
  enable <- enable & 0xfffb;
}

// All 48 bits from one cycle, low word first, into an array of three 16-bit words.
inline function timer_stamp<T>(T stamp[3]) {
  T counter[3] address(CE_TSC_ADDR);
  ∀w in [0, 3) stamp[w] <- counter[w];
}

// The low 32 bits.
inline function timer_now() -> u32 {
  u32 low address(CE_TSC_ADDR);
  return low;
}
