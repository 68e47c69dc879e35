// The cycle counter's addresses in the register window.

xp const CE_TSC_ADDR = 0x7b30;            // 3 words, low word first
xp const CE_PERF_CNTR_CTRL_ADDR = 0x7b34; // it counts while bit 2 is set
