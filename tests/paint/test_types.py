"""The two ends of a path must agree on what it carries."""

from layouts import PaintTest

PAIR = ("let c = color()\n"
        "hstack(paint(code(tile() 'give [tx:c]) c [C>R]) paint(tile() c [L>R])\n"
        "       paint(code(tile() 'take [rx:c]) c [L>C]))")
VALUES = "xp k; u16 u; i32 w; hp h; sp r; wv raw; struct { sp a, b; } s;\n"

DISAGREE = [
    ("i32 socket tx; tx[] <- w;", "sp socket rx; r <- rx[];"),
    ("socket tx; tx[] <- r;", "socket rx; w <- rx[];"),
    ("socket tx; tx[] <- 1;", "socket rx; r <- rx[];"),
    ("socket tx; tx[] <- h; tx[] <- h;", "socket rx; r <- rx[];"),
    ("socket tx; tx[] <- k; tx[] <- w;", "socket rx; k <- rx[]; r <- rx[];"),
    ("socket tx; tx[] <- w;", "socket rx; forever dispatch(rx) { wavelet(sp v) { r <- v; } }"),
]

AGREE = [
    ("xp socket tx; tx[] <- k;", "u16 socket rx; u <- rx[];"),
    ("socket tx; tx[] <- k; tx[] <- r;", "socket rx; k <- rx[]; r <- rx[];"),
    ("i32 socket tx; tx[] <- w;", "socket rx; r <- (sp)rx[];"),
    ("i32 socket tx; tx[] <- w;", "socket rx; raw <- rx[];"),
    ("i32 socket tx; tx[] <- bitcast(i32, r);", "sp socket rx; r <- rx[];"),
    ("socket tx; wv:tx[] <- k;", "socket rx; w <- rx[];"),
    ("socket tx; tx[] <- s;", "socket rx; r <- rx[]; r <- rx[];"),
    ("socket tx; tx[] <- wavelet(w);", "socket rx; forever dispatch(rx) { wavelet(sp v) { r <- v; } }"),
    ("sp socket tx; tx[] <- r; tx[] <- k;", "socket rx; r <- rx[]; k <- (xp)rx[];"),
]


class Types(PaintTest):
    def said(self, give, take, layout=PAIR):
        self.write("give.w", VALUES + give)
        self.write("take.w", VALUES + take)
        return self.paint(layout).err

    def test_ends_that_disagree_are_both_given(self):
        for give, take in DISAGREE:
            with self.subTest(give=give, take=take):
                said = self.said(give, take)
                self.assertEqual(said.count("warning:"), 1, said)
                self.assertRegex(said, r"(?s)give.w:2:\d+: warning: types disagree.*take.w:2:\d+: note")

    def test_ends_that_agree_or_are_explicit_are_quiet(self):
        for give, take in AGREE:
            with self.subTest(give=give, take=take):
                self.assertEqual(self.said(give, take), "")

    def test_a_send_against_its_own_socket_gets_one_warning(self):
        for take in ("sp socket rx; r <- rx[];", "socket rx; w <- rx[];"):
            said = self.said("sp socket tx; tx[] <- w;", take)
            self.assertEqual(said.count("warning:"), 1, said)
            self.assertIn("against its socket's type", said)

    def test_only_ends_that_a_route_joins_are_compared(self):
        self.write("other.w", "xp socket tx, rx; xp k; tx[] <- k; k <- rx[];")
        other = "paint(code(tile() 'other [tx:c rx:c]) c [C>C])"
        layout = PAIR.replace("hstack(", f"hstack({other} ")
        self.assertEqual(self.said("socket tx; tx[] <- r;", "socket rx; r <- rx[];", layout), "")

    def test_one_wrong_receiver_of_several_is_named(self):
        self.write("other.w", "socket rx; i32 w <- rx[];")
        layout = PAIR.replace("paint(tile() c [L>R])", "paint(code(tile() 'other [rx:c]) c [L>CR])")
        said = self.said("socket tx; tx[] <- r;", "socket rx; r <- rx[];", layout)
        self.assertIn("other.w:1:", said)
        self.assertNotIn("take.w", said)

    def test_a_path_is_followed_through_a_change_of_color(self):
        layout = ("let c = color()  let d = color()\n"
                  "colorpair(hstack(paint(code(tile() 'give [tx:c]) c [C>R])\n"
                  "                 paint(code(tile() 'take [rx:d]) d [LXC])) c d)")
        self.assertIn("types disagree", self.said("socket tx; tx[] <- r;", "socket rx; w <- rx[];", layout))

    def test_a_message_is_wrong_only_if_no_tile_of_its_bank_would_do(self):
        self.write("other.w", "socket rx; sp r <- rx[];")
        layout = ("let b = bank(0)\n"
                  "mp(hstack(code(tile() 'give [tx:color(b)]) code(tile() 'take [rx:color(b)]) {}) b)")
        ends = "socket tx; tx[] <- raw; tx[] <- r;", "socket rx; raw <- rx[]; h <- rx[];"
        self.assertIn("types disagree", self.said(*ends, layout.format("")))
        self.assertEqual(self.said(*ends, layout.format("code(tile() 'other [rx:color(b)])")), "")
