"""Two calls share a copy of a function exactly when nothing that shapes it differs."""

import re

from kernels import KernelTest

GLOBALS = "sp a[4], b[4], m[4][4], y; hp h; xp n; sp socket s, t; function g() { } function k() { }\n"
CLEAR, SEND, SUM = "f(sp v[]) { v[0] <- 0.; }", "f() { s[] <- 1.; }", "f() { y <- ∑ i in [0, 4) a[i]; }"
# A function, its calls, and how many copies they need.
COPIES = [
    (CLEAR, "f(a); f(a);", 1),
    (CLEAR, "f(a); f(b); f(a);", 2),
    (CLEAR, "f(m[0]); f(m[1]);", 2),
    (CLEAR, "f(m[0]); f(m[n]); f(m[n + 1]);", 2),
    (CLEAR, "f(a.slice(0, 2)); f(a.slice(0, 3));", 2),
    (CLEAR, "f(a.slice(0, 2)); f(a.stride(2));", 2),
    (CLEAR, "sp big[20][2];" + "".join(f"f(big[{row}]);" for row in range(20)), 9),
    ("f(xp x) { n <- x; }", "f(1); f(2);", 1),
    ("f(xp const x) { n <- x; }", "f(1); f(2); f(1);", 2),
    ("f(xp x, xp z) { n <- x; }", "f(1, n); f(n, 1);", 1),
    ("f<T>(T x) { y <- x; }", "f(y); f(h); f(y);", 2),
    ("f(socket x) { x[] <- 1.; }", "f(s); f(t); f(s);", 2),
    ("f(function x) { x(); }", "f(g); f(k); f(g);", 2),
    ("f(function x) { n <- x(n, 1); }", "f(min); f(max); f(min);", 2),
    (CLEAR, "f(a); [[vectorize.enable(off)]] f(a);", 2),
    (CLEAR, "f(a); [[uthread.enable(on), dot.id(1)]] f(a); parallel { f(a); f(a); } forever f(a);", 1),
    (SEND, "f(); [[uthread.enable(on)]] f();", 2),
    (SEND, "f(); forever f();", 2),
    (SEND, "parallel { f(); } parallel { f(); }", 2),
    (SUM, "f(); [[dot.id(1)]] f(); [[uthread.enable(on)]] f();", 2),
]


class Copies(KernelTest):
    def test_calls_share_a_copy_where_they_can(self):
        for function, calls, count in COPIES:
            with self.subTest(function=function, calls=calls):
                dump = self.compile(f"{GLOBALS}function {function}\n{calls}", "dump=lowered").out
                self.assertEqual(len(re.findall(r"^function f\.", dump, re.M)), count)
