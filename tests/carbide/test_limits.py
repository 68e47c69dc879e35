"""What is at a limit compiles, and what is just past it is an error that gives the place and the limit."""

from kernels import KernelTest


class Limits(KernelTest):
    def holds(self, limit, source_of, phrase):
        self.accepts(source_of(limit))
        self.refuses(source_of(limit + 1), "k.w:", phrase, str(limit))

    def test_a_file_has_16_mib(self):
        self.accepts("xp x; //".ljust(16 << 20))
        self.refuses("xp x; //".ljust((16 << 20) + 1), "file too large")

    def test_a_file_has_4194304_tokens(self):
        self.refuses(";" * 4194305, "file too large", "4194304")

    def test_256_brackets_may_be_open(self):
        self.holds(256, lambda n: f"xp x, y <- {'(' * n}x{')' * n};", "nested too deeply")
        self.holds(256, lambda n: f"xp x[1], y <- {'x[' * n}0{']' * n};", "nested too deeply")
        self.holds(256, lambda n: f"xp x; {'{' * n}x <- 1;{'}' * n}", "nested too deeply")

    def test_statements_nest_256_deep(self):
        self.holds(256, lambda n: f"xp x; {'if (x) ' * n}x <- 1;", "nested too deeply")
        self.holds(256, lambda n: f"xp x; let i in [0, 1); {'∀i ' * n}x <- 1;", "nested too deeply")

    def test_the_braces_of_a_body_are_no_level_of_their_own(self):
        self.accepts(f"xp x; {'if (x) {' * 256}x <- 1;{'}' * 256}")

    def test_prefix_operators_nest_256_deep(self):
        self.holds(256, lambda n: f"xp x; x <- {'~' * n}x;", "nested too deeply")
        self.holds(256, lambda n: f"xp x; x <- {'(xp)' * n}x;", "nested too deeply")

    def test_an_expression_has_4096_operators(self):
        self.holds(4096, lambda n: f"xp x[2]; x[0] <- x[1]{' + x[1]' * n};", "too long")
        self.holds(4096, lambda n: f"xp param N = 1; xp x <- {'N ? 1 : ' * n}0;", "too long")

    def test_a_chain_has_4096_arms(self):
        self.holds(4096, lambda n: "xp param N = 0; xp x;" + " else ".join(["if (N) x <- 1;"] * n),
                   "too long")

    def test_limits_hold_together(self):
        self.accepts(f"xp x; {'if (x) ' * 256}x <- {'(' * 256}{'-' * 256}x{' + 1' * 3840}{')' * 256};")

    def test_far_past_a_limit_is_still_one_error(self):
        for source in ("x <- " + "-" * 300000 + "x;", "if (x) " * 100000 + ";", "(" * 300000,
                       "x <- x" + "+x" * 300000 + ";", "x <- x" + ".a" * 300000 + ";",
                       "if (x) ; else " * 100000 + ";"):
            with self.subTest(source=source[:20]):
                self.refuses("xp x; " + source, "k.w:1:")

    def test_64_files_may_be_open(self):
        for n in range(1, 63):
            self.write(f"f{n}.w", f"import f{n + 1};")
        self.write("f63.w", "import k; xp deep;")
        self.accepts("import f1; deep <- 1;")
        self.write("f63.w", "import f64;")
        self.write("f64.w", "")
        self.refuses("import f1;", "f63.w:1:8:", "nested too deeply", "64")

    def test_an_array_has_8_dimensions(self):
        self.holds(8, lambda n: f"typedef xp row[1]; row x{'[1]' * (n - 1)};", "too many dimensions")

    def test_an_iterator_has_4_loops(self):
        self.holds(4, lambda n: f"xp x[2], y; iterator it = {'i in [0, 2) ' * n}x[i]; y <- it[];",
                   "too many loops")

    def test_a_kernel_sends_on_8_colors(self):
        self.holds(8, lambda n: "".join(f"socket s{k}; s{k}[] <- 1;" for k in range(n)),
                   "out of output queues")

    def test_1000_calls_may_be_in_progress(self):
        def chain(n):
            calls = "".join(f"function f{k}() {{ f{k + 1}(); }}\n" for k in range(1, n))
            return f"xp x; {calls} function f{n}() {{ x <- 1; }} f1();"
        self.holds(1000, chain, "recursion too deep")

    def test_specialization_that_explodes_is_stopped(self):
        calls = "".join(f"function f{k}(i32 const n) {{ f{k + 1}(2 * n); f{k + 1}(2 * n + 1); }}\n"
                        for k in range(29))
        self.refuses(calls + "function f29(i32 const n) { } f0(1);", "too many steps", "2000000")

    def test_20_errors_are_shown(self):
        def mistakes(n):
            return self.compile("".join(f"v{k} <- 1;\n" for k in range(n)), status=1).err
        self.assertEqual(mistakes(20).count("not declared"), 20)
        self.assertNotIn("too many errors", mistakes(20))
        self.assertEqual(mistakes(21).count("not declared"), 20)
        self.assertIn("too many errors", mistakes(21))

    def test_a_16_bit_constant_runs_from_minus_32768_to_65535(self):
        self.accepts("xp a <- -32768, b <- 65535; u16 c <- -32768; hp h <- 65519.; u32 w <- 0xffffffff;")
        for source in ("xp a <- -32769;", "u16 a <- 65536;", "hp h <- 65520.;", "u32 w <- 0x100000000;",
                       "i32 w <- 0x7fffffffffffffff + 1;", "i32 w <- 9223372036854775808;"):
            self.refuses(source, "does not fit")

    def test_an_index_that_is_read_fits_an_xp(self):
        self.accepts("xp x; ∀i in [0, 32768) x <+- i; ∀i in [0, 2147483647) x <+- 1;")
        self.refuses("xp x; ∀i in [0, 32769) x <+- i;", "32768 does not fit in xp")
        self.refuses("xp x; ∀i in [0, 2147483648) x <+- 1;", "does not fit")
