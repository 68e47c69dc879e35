// Times a stretch of up to 65,535 cycles by the PE's own counter.
import arch_hdr;

u16 clock address(CE_TSC_ADDR);
u16 clock_control address(CE_PERF_CNTR_CTRL_ADDR) = 4;
u16 elapsed;

inline function start() { elapsed <- clock; }
inline function stop() { elapsed <- clock - elapsed; }
