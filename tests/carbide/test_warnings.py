"""The warnings for mistakes that no run would show, each beside the correct programs that are most like it.

In a kernel that must warn, `«` marks where the warning points, and each `‹` a place that a note must give.
"""

import json

from kernels import KernelTest

INPUTS = "xp a, b, n, out; sp x[8], y[8], r; sp socket rx, tx; xp socket calls;\n"

UNSET = [
    "main { xp ‹v; «out <- v; }",
    "∀k in [0, 2) { sp ‹s; ∀i in [0, 4) «s <+- x[i]; y[k] <- s; }",
    "main { sp ‹s; ∀i in [0, n) if (x[i] > 0.) «s <+- x[i]; r <- s; }",
    "main { sp ‹best; ∀i in [0, 8) «if (x[i] > best) best <- x[i]; r <- best; }",
    "main { xp ‹k; «while (k < 4) k <+- 1; }",
    "main { xp ‹k; «y[k] <- 1.; }",
    "main { xp ‹k; «∀i in [0, k) y[i] <- 1.; }",
    "main { xp ‹v; if (a) ‹v <- 1; «out <- v; }",
    "main { xp ‹v; if (a) v <- 1; if (b) «out <- v; }",
    "main { xp ‹v; if (a) v <- 1; else «out <- v; }",
    "main { xp ‹v; if (a > 0) v <- 1; else if (a < 0) ‹v <- -1; «out <- v; }",
    "main { xp ‹v; if (a) { if (b) v <- 1; } else v <- 2; «out <- v; }",
    "main { xp ‹v; if (rx[] > 0.) v <- 1; «out <- v; }",
    "main { sp ‹last; ∀i in [0, n) ‹last <- x[i]; «r <- last; }",
    "main { xp ‹where; ∀i in [0, 8) if (x[i] == 1.) { ‹where <- i; break; } «out <- where; }",
    "main { xp k <- 0; while (k < 8) { sp ‹t; if (x[k] > 0.) t <- x[k]; «y[k] <- t; k <+- 1; } }",
    "main { sp ‹last; ∀i in [0, 8) { «y[i] <- x[i] - last; last <- x[i]; } }",
    "∀i in [0, 8) { sp ‹t; if (x[i] > 0.) «y[i] <- t; t <- 1.; }",
    "function f(xp c) { xp ‹v; if (c) v <- 1; «return v; } out <- f(a);",
    "function f(xp c) { xp ‹v; if (c) v <- 1; «return v; } out <- f(1) + f(0);",
    "function f(xp c) { return c; } main { xp ‹v; «out <- f(v); }",
    "main { sp ‹t[8]; ∀i in [0, 8) «t[i] <+- x[i]; }",
    "main { sp ‹t[8]; ∀i in [0, 8) «tx[] <- t[i]; }",
    "main { sp ‹t[8]; «y <- t; }",
    "struct p { sp u, v; }; main { struct p ‹s; «r <- s.u; }",
    "function f(sp v[]) { «return v[0]; } main { sp ‹t[2]; ‹r <- f(t); }",
    "function f(sp v[]) { ∀i in [0, 2) «v[i] <+- 1.; } main { sp ‹t[2]; ‹f(t); r <- t[0]; }",
    "function f(sp v[], xp c) { ∀i in [0, c) v[i] <- 1.; } main { sp ‹t[2]; f(t, 0); «r <- t[0]; }",
    "main { sp ‹t[8]; iterator it = ∀i in [0, 8) t[i]; «r <- it[]; }",
    "main { sp ‹t[8]; u32 bits[8] address(&t); «out <- bits[0]; }",
    "main { sp ‹s; parallel { ∀i in [0, 4) «s <+- rx[]; tx[] <- 1.; } }",
    "main { xp ‹count; forever dispatch(calls) { add(xp v) { «count <+- v; } } }",
    "forever dispatch(calls) { add(xp v) { xp ‹t; if (v) t <- 1; «out <- t; } }",
    "function f(xp c) { xp ‹v; if (c > 0) v <- 1; «return v; } ∀i in [0, 4) y[i] <- f(i);",
    "main { xp ‹v; if (a == 2) v <- 1; «out <- v; a <- 1; }",
    "main { xp ‹done; forever dispatch(calls) { stop() { done <- 1; } } «await (done); }",
    "main { xp ‹done; parallel { «await (done); { r <- rx[]; done <- 1; } } }",
    "main { sp ‹t[4]; «print(\"{}\", t); }",
    "import math; main { sp ‹t; «r <- sqrt(t); }",
]

SET = [
    "main { xp v; v <- 1; out <- v; }",
    "main { xp v; if (a) v <- 1; else v <- 2; out <- v; }",
    "main { xp v; if (a) v <- 1; if (a) out <- v; }",
    "main { xp v; if (a) v <- 1; if (!a) v <- 2; out <- v; }",
    "main { xp v; if (a) v <- 1; out <- a ? v : 0; }",
    "main { xp v; if (a) v <- 1; out <- a && v > 0; }",
    "main { xp v; if (a > 0) v <- 1; xp c <- a > 0; if (c) out <- v; }",
    "main { xp v; if (a) v <- 1; assert(a); out <- v; }",
    "main { xp v; if (a) v <- 1; else forever tx[] <- 1.; out <- v; }",
    "main { xp v; if (a < b) v <- 0; else if (a == b) v <- 1; else if (a > b) v <- 2; out <- v; }",
    "main { xp v; if (a) v <- 1; else if (!a) v <- 2; out <- v; }",
    "main { xp v; if (a == 0) v <- 1; else if (a == 1) v <- 2; else assert(0); out <- v; }",
    "main { xp v; forever dispatch(calls) { put(xp w) { v <- w; a <- 1; } } await (a); await (v); }",
    "main { xp v; forever dispatch(calls) { put(xp w) { v <- w; a <- 1; } } await (a && v); }",
    "main { xp v; parallel { { await (a); out <- v; } { v <- 1; a <- 1; } } }",
    "main { xp v; if (a > 0) v <- 1; await (a > 0); out <- v; }",
    "function ok(xp c) { return c > 0; } main { xp v; if (a > 0) v <- 1; assert(ok(a)); out <- v; }",
    "function ok(xp c) { return c > 0; } main { xp v; if (a) v <- 1; assert(!a || ok(v)); }",
    "xp const C = 1; main { xp v; if (C) v <- 1; out <- v; }",
    "main { sp last; ∀i in [0, 8) last <- x[i]; r <- last; }",
    "main { sp last; if (n > 0) { ∀i in [0, n) last <- x[i]; r <- last; } }",
    "main { sp last; xp k <- 0; while (k < 4) { last <- x[k]; k <+- 1; } r <- last; }",
    "main { sp last; while (out < 4) { last <- x[out]; out <+- 1; } r <- last; }",
    "main { sp v; forever { v <- rx[]; if (v > 0.) break; } r <- v; }",
    "main { sp v; forever { sp t <- rx[]; if (t > 0.) { v <- t; break; } } r <- v; }",
    "main { sp v; xp done <- 0; while (!done) { sp t <- rx[]; if (t > 0.) { v <- t; done <- 1; } } r <- v; }",
    "main { sp last; ∀i in [0, 8) { if (i > 0) y[i] <- x[i] - last; last <- x[i]; } }",
    "main { sp last; ∀i in [0, 8) { y[i] <- i ? last : 0.; last <- x[i]; } }",
    "main { sp last; ∀i in [0, 8) { if (i == 0) { last <- 0.; continue; } y[i] <- last; } }",
    "main { sp t; ∀i in [0, 8) { if (i % 4 == 0) t <- rx[]; y[i] <- t; } }",
    "main { sp best; ∀i in [0, 8) if (i == 0 || x[i] > best) best <- x[i]; r <- best; }",
    "main { sp best; ∀i in [0, 8) if (i == 0) best <- x[0]; else if (x[i] > best) best <- x[i]; r <- best; }",
    "main { sp s; xp first <- 1; ∀i in [0, 8) { if (first) s <- 0.; first <- 0; s <+- x[i]; } r <- s; }",
    "main { xp w, found <- 0; ∀i in [0, 8) if (x[i] > 0.) { w <- i; found <- 1; } if (found) out <- w; }",
    "function f() { xp v; if (a) v <- 1; if (!a) return 0; return v; } out <- f();",
    "function f() { xp v; if (a) v <- 1; else return 0; return v; } out <- f();",
    "function f(xp c) { sp v; ∀i in [0, c) v <- x[i]; return v; } r <- f(4);",
    "function f(sp v[]) { ∀i in [0, v.size) v[i] <- 1.; } main { sp t[2]; f(t); r <- t[0]; }",
    "function f(sp v[]) { return v.size; } main { sp t[2]; out <- f(t); }",
    "main { sp t[8]; ∀i in [0, n) t[i] <- 1.; r <- t[5]; }",
    "main { sp t[8]; ∀i in [0, 8) { sp s <- 1.; ∀j in [0, i) s <+- t[j]; t[i] <- s; } }",
    "main { sp t[8]; iterator it = ∀i in [0, 8) t[i]; it[] <- 1.; r <- t[0]; }",
    "main { sp t[8]; u32 bits[8] address(&t); bits[0] <- 1; r <- t[0]; }",
    "main { sp t[2], view[2]; view.base <- t.base; view[0] <- 1.; r <- t[0]; }",
    "main { sp t[2]; fifo q = {.mem=t}; q[] <- 1.; r <- q[] + t[0]; }",
    "main { xp clock[3] address(0x7b30); out <- clock[0]; }",
    "main { sp u, v; parallel { u <- rx[]; v <- 1.; } r <- u + v; }",
    "xp m[1]; fifo q = {.mem=m}; main { sp v; parallel { { n <- q[]; r <- v; } { v <- 1.; q[] <- 1; } } }",
    "main { xp v; forever dispatch(calls) { get() { out <- v; } put(xp w) { v <- w; } } }",
    "main { xp v; forever dispatch(calls) { add() { v <+- 1; } } v <- 0; }",
    "main { xp v; dispatch(calls) { put(xp w) { v <- w; } } out <- v; }",
]

SHARED = ("xp a, n, k, m[2]; sp x[16], y[16], g[4][4], r; sp socket rx, ry, tx; fifo q = {.mem=m};\n"
          "function send(sp v[], xp from, xp to) { ∀i in [from, to) tx[] <- v[i]; }\n"
          "function fill(sp v[]) { ∀i in [0, v.size) v[i] <- rx[]; }\n")

# Two threads of a `parallel`.
RACES = [
    "∀i in [0, 16) ‹tx[] <- x[i]; ∀i in [0, 16) «x[i] <- 2.;",
    "∀i in [0, 16) ‹x[i] <- rx[]; ∀i in [0, 16) «tx[] <- x[i];",
    "‹r <- 1.; «r <- 2.;",
    "‹r <- rx[]; «r <- ry[];",
    "∀i in [0, 4) ‹r <+- rx[]; ∀i in [0, 4) «r <+- ry[];",
    "∀i in [0, 9) ‹tx[] <- x[i]; ∀i in [8, 16) «x[i] <- rx[];",
    "∀i in [0, 8) ‹tx[] <- x[2 * i]; ∀i in [0, 5) «x[3 * i + 1] <- rx[];",
    "∀i in [0, 8) ‹tx[] <- x[15 - i]; «x[8] <- rx[];",
    "∀i in [0, 4) ‹tx[] <- g[i][2]; ∀j in [0, 4) «g[1][j] <- rx[];",
    "∀i in [0, n) ‹tx[] <- x[i]; ∀i in [0, n) «x[i] <- rx[];",
    "∀i in [0, 4) ‹tx[] <- g[k][i]; ∀i in [0, 4) «g[k][i] <- rx[];",
    "∀i in [0, 16) ‹tx[] <- x[i]; «x[k] <- rx[];",
    "∀i in [0, 16) ‹tx[] <- x[i]; ∀i in [0, 16) if (y[i] > 0.) «x[i] <- 0.;",
    "∀i in [0, 8) ‹tx[] <- x[i]; ∀i in [0, 8) if (y[i] > 0.) «x[i] <- 0.;",
    "∀i in [0, 8) ‹tx[] <- x[i]; { xp j <- 2; while (j < n) { «x[j] <- rx[]; j <+- 1; } }",
    "∀i in [0, 16) ‹tx[] <- x[i % 4]; ∀i in [0, 4) «x[i] <- rx[];",
    "if (rx[] > 0.) ‹a <+- 1; if (ry[] > 0.) «a <+- 1;",
    "if (a + 1 < 4) ‹send(x, 0, 16); if (a > 0) «x[0] <- rx[];",
    "if (a) ‹r <- 1.; if (a) «tx[] <- r;",
    "‹∀i in [0, n) tx[] <- 1.; «n <- 3;",
    "‹send(x, 0, 16); «x[3] <- 1.;",
    "‹send(x, 4, 12); ∀i in [11, 16) «x[i] <- 1.;",
    "‹fill(g.transpose()[1]); «r <- g[3][1];",
    "‹fill(x.slice(4, 8)); { let v = x.stride(2); «r <- v[3]; }",
    "‹r <- x[1]; { u16 h[32] address(&x); «h[3] <- 0; }",
    "{ iterator it = ∀i in [0, 8) x[2 * i]; ∀i in [0, 8) ‹tx[] <- it[]; } «x[14] <- 0.;",
    "{ q[] <- 1; ‹r <- 1.; } { a <- q[]; «tx[] <- r; }",
    "{ ‹r <- 1.; q[] <- 1; } { «tx[] <- r; a <- q[]; }",
    "sp v <- 0.; ‹v <- rx[]; «tx[] <- v;",
    "iterator it = ∀i in [0, 16) x[i]; ‹r <- it[]; «tx[] <- it[];",
    "parallel { ‹r <- rx[]; a <- 1; } «tx[] <- r;",
    "{ ‹r <- 1.; await (a); } { «tx[] <- r; a <- 1; }",
    "‹r <- 1.; a <- 1; «tx[] <- r;",
]

NO_RACES = [
    "∀i in [0, 16) tx[] <- x[i]; ∀i in [0, 16) y[i] <- x[i];",
    "∀i in [0, 8) tx[] <- x[i]; ∀i in [8, 16) x[i] <- rx[];",
    "∀i in [0, 8) tx[] <- x[2 * i]; ∀i in [0, 8) x[2 * i + 1] <- rx[];",
    "∀i in [0, 8) tx[] <- x[15 - i]; x[7] <- rx[];",
    "∀i in [0, 4) tx[] <- g[i][2]; ∀i in [0, 4) ∀j in [0, 2) g[i][j] <- rx[];",
    "∀i in [0, 4) ∀j in [0, i) tx[] <- g[i][j]; ∀i in [0, 4) g[i][i] <- rx[];",
    "∀i in [0, n) tx[] <- x[i]; ∀i in [n, 16) x[i] <- rx[];",
    "∀i in [0, n) tx[] <- x[i]; ∀i in [8, 16) x[i] <- rx[];",
    "∀i in [0, 4) tx[] <- g[k][i]; ∀i in [0, 4) g[1 - k][i] <- rx[];",
    "∀i in [0, 4) tx[] <- g[k % 2][i]; ∀i in [0, 4) g[(k + 1) % 2][i] <- rx[];",
    "∀i in [0, 16) if (i % 2) x[i] <- 1.; ∀i in [0, 8) x[2 * i] <- 2.;",
    "∀i in [0, 16) { if (i % 2) continue; x[i] <- 1.; } x[1] <- 2.;",
    "∀i in [0, 16) { if (i == n) break; x[i] <- 1.; } x[15] <- 2.;",
    "∀i in [0, 8) tx[] <- x[i]; ∀i in [0, 16) if (i >= 8) x[i] <- 0.;",
    "∀i in [0, 8) tx[] <- x[i]; ∀i in [0, n) if (i >= 8) x[i] <- 0.;",
    "∀i in [0, 8) tx[] <- x[i]; { xp j <- 8; while (j < n) { x[j] <- rx[]; j <+- 1; } }",
    "∀i in [0, 8) tx[] <- x[i]; { xp j <- 0; while (j < 8) j <+- 1; x[j + 1] <- 1.; }",
    "if (a) r <- rx[]; tx[] <- a ? 0. : r;",
    "if (a + 1 < 2) send(x, 0, 16); if (a > 0) fill(x);",
    "if (a > 0) send(x, 0, 16); if (n > 0) fill(x);",
    "if (a) send(x, 0, 16); if (!a) fill(x);",
    "send(x, 0, 8); fill(x.slice(8, 16));",
    "send(x, 3, 3); fill(x);",
    "fill(g.transpose()[1]); r <- g[1][3];",
    "r <- x[1]; { u16 h[32] address(&x); h[4] <- 0; }",
    "{ iterator it = ∀i in [0, 8) x[2 * i]; ∀i in [0, 8) tx[] <- it[]; } x[13] <- 0.;",
    "{ iterator it = ∀i in [0, 16) x[i]; ∀i in [0, 8) tx[] <- it[]; } x[8] <- 0.;",
    "{ r <- 1.; q[] <- 1; } { a <- q[]; tx[] <- r; }",
    "∀t in [0, 4) { a <- q[]; send(x, 0, 16); } ∀t in [0, 4) { fill(x); q[] <- 1; }",
    "∀i in [0, 4) r <- rx[]; ∀i in [0, 4) r <- ry[];",
    "dispatch(rx) { put(sp v) { r <+- v; } } dispatch(ry) { put(sp v) { r <+- v; } }",
    "{ tx[] <- 1.; q[] <- 1; } { a <- q[]; tx[] <- 2.; }",
    "{ await (a); send(x, 0, 16); } { fill(x); a <- 1; }",
    "{ await (q.len > 0); tx[] <- r; } { r <- 1.; q[] <- 1; }",
    "tx[] <- put(1.); tx[] <- put(2.);",
    "tx[] <- 1.; r <- tx[];",
]

OTHER_RACES = [
    "∀i in [0, ∞) ‹r <- rx[]; «y[0] <- r;",
    "∀i in [0, ∞) ‹tx[] <- rx[] * r; «r <- 2.;",
    "iterator it = ∀i in [0, 16) x[i]; ∀i in [0, ∞) ‹tx[] <- it[]; «x[15] <- 1.;",
    "∀t in [0, 2) parallel { ‹r <- g[t][0]; «g[1][0] <- 1.; }",
    "forever dispatch(ry) { go() { parallel { ‹r <- rx[]; «tx[] <- r; } } }",
    "function f(xp v) { parallel { ‹v <- 1; «a <- v; } } f(n);",
]

OTHER_QUIET = [
    "r <- 2.; ∀i in [0, ∞) tx[] <- rx[] * r; y[0] <- r;",
    "parallel { r <- rx[]; tx[] <- 1.; } parallel { tx[] <- r; a <- 1; }",
    "∀t in [0, 3) parallel { r <- g[t][0]; g[t + 1][0] <- 1.; }",
    "∀t in [0, 16) parallel { x[t] <- rx[]; r <- x[(t + 1) % 16]; }",
    "main { xp c <- 0; forever { parallel { r <- x[c]; x[1 - c] <- rx[]; } c <- 1 - c; } }",
    "main { xp c <- rx[] > 0.; parallel { if (c) r <- 1.; if (!c) tx[] <- r; } }",
    "if (a) { ∀i in [0, ∞) tx[] <- rx[]; forever r <- ry[]; } r <- rx[];",
    "∀t in [0, 4) if (t != 1) parallel { r <- g[t][0]; g[1][0] <- 1.; }",
    "main { xp old <- k; k <- 1 - k; parallel { r <- x[old]; x[k] <- 1.; } }",
    "function f(sp v) { sp t[2] = {v, v}, s <- t[0]; return s; } parallel { x[0] <- f(r); x[1] <- f(r); }",
    "function f(xp c) { if (c) r <- 1.; } parallel { f(0); tx[] <- r; }",
    "forever dispatch(rx) { put(sp v) { r <+- v; } } r <- 0.;",
    "r <- rx[]; ∀i in [0, ∞) tx[] <- rx[];",
    "if (a) ∀i in [0, ∞) tx[] <- rx[]; else r <- rx[];",
    "r <- rx[]; forever dispatch(rx) { wavelet(sp v) { r <+- v; } }",
    "forever dispatch(rx) { put(sp v) { } } forever dispatch(rx) { add(sp v) { } }",
    "function arm() { forever dispatch(rx) { wavelet(sp v) { } } } arm(); arm();",
    "forever dispatch(rx) { load() { fill(x); } }",
    "forever dispatch(rx) { stop() { a <- 1; } } fill(x);",
    "forever dispatch(rx) { echo(sp v) { tx[] <- v; } } tx[] <- 1.;",
]

SHARED_SOCKETS = [
    "parallel { ‹r <- rx[]; «y[0] <- rx[]; }",
    "parallel { ‹tx[] <- 1.; «tx[] <- put(2.); }",
    "parallel { ‹fill(x); dispatch(ry) { go() { } } «r <- rx[]; }",
    "∀i in [0, ∞) ‹tx[] <- rx[]; «r <- rx[];",
    "∀i in [0, ∞) ‹tx[] <- rx[]; «tx[] <- 1.;",
    "∀i in [0, ∞) ‹tx[] <- rx[]; ∀i in [0, ∞) «r <- rx[];",
    "function start() { ∀i in [0, ∞) ‹tx[] <- rx[]; } ‹start(); «r <- rx[];",
    "∀i in [0, ∞) ‹tx[] <- rx[]; forever «dispatch(rx) { wavelet(sp v) { } }",
    "forever ‹dispatch(rx) { wavelet(sp v) { } } «r <- rx[];",
    "forever ‹dispatch(rx) { put(sp v) { } } «r <- rx[];",
    "forever ‹dispatch(rx) { wavelet(sp v) { } } ∀i in [0, ∞) «tx[] <- rx[];",
    "forever ‹dispatch(rx) { put(sp v) { } } forever «dispatch(rx) { put(sp v) { r <- v; } }",
    "forever dispatch(ry) { go() { «r <- rx[]; } } ∀i in [0, ∞) ‹tx[] <- rx[];",
]

PINNED = [
    "sp ‹a[8] address(0x1000), «b[8] address(0x100e);",
    "sp ‹a[8] address(0x100e), «b[8] address(0x1000);",
    "xp ‹a[8] address(0x1000), c address(0x2000), «b address(0x1007);",
    "xp const AT = 0x1000; sp ‹a address(AT); function f() { u32 «b address(AT); b <- 1; } f();",
]

PINNED_APART = [
    "sp a[8] address(0x1000), b[8] address(0x1010);",
    "sp a[8] address(0x1000); u16 b[16] address(&a), c address(&a[1]);",
    "xp a[3] address(0x7b30); u32 b address(0x7b30);",
    "function f(sp v[]) { sp t address(0x1000); t <- v[0]; } sp x[1], y[1]; f(x); f(y);",
]

FIFOS = [
    "sp m[8]; fifo ‹p = {.mem=m}; fifo «q = {.mem=m};",
    "sp m[8]; fifo ‹p = {.mem=m.slice(0, 5)}; fifo «q = {.mem=m.slice(4, 8)};",
    "sp m[8]; socket tx; fifo ‹p = {.mem=m}; fifo «q = {.mem=m, .socket=tx};",
    "sp m[8]; xp h[2] address(&m[7]); fifo ‹p = {.mem=m}; fifo «q = {.mem=h};",
]

FIFOS_APART = [
    "sp m[8], n[8]; fifo p = {.mem=m}; fifo q = {.mem=n};",
    "sp m[2][4]; fifo p = {.mem=m[0]}; fifo q = {.mem=m[1]};",
]

TYPED = "xp const K = 2; xp k; u16 u; i32 w; hp h; sp r; wv raw; struct { sp a; xp b; } s;\n"

AGAINST_TYPE = [
    "sp socket ‹tx; «tx[] <- w;",
    "sp socket ‹tx; «tx[] <- h;",
    "sp socket ‹tx; «tx[] <- K;",
    "sp socket ‹tx; ∀i in [0, 4) «tx[] <- i;",
    "xp socket ‹tx; «tx[] <- w;",
    "xp socket ‹tx; «tx[] <- k * 0.5;",
    "sp socket rx; xp socket ‹tx; «tx[] <- rx[];",
    "sp socket ‹rx; «r <- rx[] * K;",
    "sp socket ‹rx; «k <- rx[];",
    "xp socket ‹rx; «r <+- rx[];",
    "hp socket ‹rx; «if (rx[] > r) k <- 1;",
    "i32 socket ‹rx; function f(socket from) { «r <- from[]; } ‹f(rx);",
    "socket rx; function f(sp socket ‹from) { «k <- from[]; } f(rx);",
    "sp socket ‹tx; u32 m[4]; fifo q = {.mem=m, .socket=tx}; «q[] <- w;",
    "xp socket ‹rx; function f(sp socket from) { r <- from[]; } f(«rx);",
]

WITH_TYPE = [
    "sp socket tx; tx[] <- r; tx[] <- 1; tx[] <- r * K; tx[] <- (sp)w;",
    "sp socket tx; tx[] <- (i32)w; tx[] <- bitcast(u32, r); wv:tx[] <- h; tx[] <- 3:xp;",
    "sp socket tx; tx[] <- raw; tx[] <- {k, u}; tx[] <- s; tx[] <- control(raw); tx[] <- put(k);",
    "xp socket tx; tx[] <- u;",
    "sp socket tx; u32 m[4]; u32 fifo q = {.mem=m, .socket=tx}; q[] <- r;",
    "wv socket rx, tx; tx[] <- h; r <- rx[];",
    "socket rx, tx; tx[] <- h; r <- rx[];",
    "sp socket rx; r <- (sp)rx[] * K; r <- rx[] * 2; k <- rx[] > 0; k <- (sp)rx[];",
    "sp socket rx; k <- (xp)rx[]; w <- bitcast(i32, rx[]); h <- wv:rx[]; raw <- rx[]; s <- rx[];",
]

SIZES = "xp param R = 128, B = 256; xp k, x[8]; u16 u; i32 w; sp r; socket tx;\n"

WRAPS = [
    "k <- k < R «* B;",
    "if (R «* B > k) k <- 0;",
    "if (k == R «* B) k <- 0;",
    "k <- R «* B;",
    "xp total = R «* B;",
    "xp const TOTAL = R «* B; ∀i in [0, TOTAL) k <+- 1;",
    "xp const TOTAL = R «* B; k <- ‹TOTAL;",
    "xp const TOTAL = R «* B; w <- ‹TOTAL + 1; k <- TOTAL / 2;",
    "xp const N = 40000; k <- «N / 2;",
    "k <- 1 «<< R;",
    "xp sizes[2] = {R, R «* B};",
    "k <+- R «* B;",
    "k <- x[k - R «* B];",
    "k <- k / (R «* B);",
    "k <- min(k, R «* B);",
    "k <- k ? R «* B : 0;",
    "k <- B «<< 7;",
    "k <- k < (1 «<< 15);",
    "k <- k < «40000;",
    "k <- 200 «* 200;",
    "u <- R «- B;",
    "k <- u > R «- B;",
    "w <- R * B * R * B «* 2;",
    "tx[] <- R «* B;",
    "function f(xp v) { k <- v; } f(R «* B);",
    "function f() { return R «* B; } w <- f();",
    "∀i in [k, R «* B) x[0] <- i;",
    "xp const N = 40000; k <- k < «N;",
]

FITS = [
    "k <- k < R * B - 1; k <- R * B / 2; k <- R - B;",
    "w <- R * B; u <- R * B; r <- R * B; k <- w < R * B; k <- u < R * B;",
    "k <- (xp)(R * B); u <- (u16)(R - B);",
    "if (R * B > 0) k <- 1; ∀i in [0, R * B) k <+- 1;",
    "k <- 0x8000; k <- 1 << 15; k <- 0x8000 | R; u <- -1; u <- ~0; k <- k == 0xffff;",
    "xp const SIGN = B << 7, ALL = (1 << 16) - 1; k <- k & SIGN | k & ~ALL; u <- ALL;",
    "k <- k & (R * B); k |= B << 7; u <+- R - B;",
]


class Warnings(KernelTest):
    def messages(self, source, terms):
        said = self.compile(source, "diagnostics=json", *terms).err
        return [json.loads(line) for line in said.splitlines()]

    def each_warns(self, code, start, kernels, terms=(), form="{}"):
        for kernel in kernels:
            with self.subTest(kernel):
                text, places = "", {"«": [], "‹": []}
                for letter in form.format(kernel):
                    if letter in places:
                        places[letter].append((start.count("\n") + 1, len(text) + 1))
                    else:
                        text += letter
                said = self.messages(start + text, terms)
                self.assertEqual([code], [each["code"] for each in said if each["severity"] != "note"])
                found = [(each["line"], each["column"]) for each in said]
                self.assertEqual(places["«"], found[:1])
                self.assertLessEqual(set(places["‹"]), set(found[1:]))

    def each_is_quiet(self, start, kernels, terms=(), form="{}"):
        for kernel in kernels:
            with self.subTest(kernel):
                self.accepts(start + form.format(kernel), *terms)

    def test_a_local_that_is_read_before_it_is_set(self):
        self.each_warns("read-before-set", INPUTS, UNSET)
        self.each_is_quiet(INPUTS, SET)

    def test_threads_that_share_memory(self):
        self.each_warns("data-race", SHARED, RACES, form="parallel {{ {} }}")
        self.each_is_quiet(SHARED, NO_RACES, form="parallel {{ {} }}")
        self.each_warns("data-race", SHARED, OTHER_RACES)
        self.each_is_quiet(SHARED, OTHER_QUIET)

    def test_threads_that_share_a_socket(self):
        self.each_warns("used-by-two-threads", SHARED, SHARED_SOCKETS)
        kernel = "∀i in [0, ∞) ‹tx[] <- rx[]; «r <- ry[];"
        self.each_warns("used-by-two-threads", SHARED, [kernel], ["set=rx={.color=3}", "set=ry={.color=3}"])

    def test_variables_and_fifos_that_overlap(self):
        self.each_warns("pinned-over", "", PINNED)
        self.each_warns("fifos-share-memory", "", FIFOS)
        self.each_is_quiet("", PINNED_APART + FIFOS_APART)

    def test_a_transfer_against_its_sockets_type(self):
        self.each_warns("against-socket-type", TYPED, AGAINST_TYPE)
        self.each_is_quiet(TYPED, WITH_TYPE)

    def test_constant_arithmetic_that_wraps(self):
        for terms in ([], ["vendor"]):
            self.each_warns("does-not-fit", SIZES, WRAPS, terms)
            self.each_is_quiet(SIZES, FITS, terms)
            self.each_warns("does-not-fit", SIZES, ["k <- k < «R;"], ["set=R=40000", *terms])
