"""Banks for header-routed messages: their colors, their tiles, and what may share those."""

from layouts import PaintTest

# Reading its position marks a kernel as one that may write routes, as it does nearly all that send messages.
POST = "socket s;\nxp x address(0x7c46);\ns[] <- (u32)x;\nu32 got <- s[];\n"


class Banks(PaintTest):

    def test_a_bank_has_one_route_on_its_first_color_and_follows_its_region(self):
        tiles = self.tiles("let corner = union(mp(tile() bank(2)) paint(tile(1 1) color(3) [L>R]))\n"
                           "mp(hflip(hstackrep(corner 2)) bank(1))")
        both = {7: "messages", 14: "messages"}
        self.assertEqual({place: tile.routes for place, tile in tiles.items()},
                         {(1, 0): both, (3, 0): both,
                          (0, 1): {3: "[R>L]", 7: "messages"}, (2, 1): {3: "[R>L]", 7: "messages"}})

    def test_routing_a_bank_twice_is_routing_it_once(self):
        self.assertEqual(self.routes("mp(mp(tile() bank(0)) bank(0))"), {(0, 0): "messages"})

    def test_fresh_colors_avoid_a_bank_that_is_named_later(self):
        fresh = " ".join(["paint(tile() color() [L>R])"] * 14)
        routes = self.tiles(f"let r = union({fresh})\nbank(2) bank(1) r")[0, 0].routes
        self.assertEqual(sorted(routes), [*range(7), 12, 13, *range(19, 24)])
        self.fails(f"union({fresh}) bank(2) bank(1) color()", "out of colors")

    def test_there_are_three_banks(self):
        self.assertEqual([self.value(f"color(bank({k}))") for k in range(3)],
                         ["color 0", "color 7", "color 14"])
        for number in -1, 3:
            self.fails(f"bank({number})", "no such bank")
        for program in "mp(tile() color())", "paint(tile() bank(0) [L>R])", "code(tile() 'idle [s:bank(0)])":
            self.fails(program, "bad argument")

    def test_no_route_shares_a_tile_with_a_bank_that_has_its_color(self):
        for color in range(6, 13):
            for order in "a b", "b a":
                program = (f"let a = mp(rect(0 0 3 3) bank(1))\n"
                           f"let b = paint(tile(2 1) color({color}) [C>])\nunion({order})")
                if color in (6, 12):
                    self.assertEqual(len(self.tiles(program)[2, 1].routes), 2)
                else:
                    self.fails(program, "route conflict: tile (2, 1)", f"uses color {color}",
                               "a.paint:1:9: note", "a.paint:2:9: note")
        self.fails("let a = mp(rect(0 0 3 3) bank(1))\nlet b = paint(tile(2 1) color(20) [LXC])\n"
                   "colorpair(union(a b) color(20) color(9))",
                   "route conflict: tile (2, 1)", "uses color 9", "a.paint:1:9: note", "a.paint:2:9: note")

    def test_other_tiles_may_paint_its_colors_and_a_transport_goes_round_it(self):
        routes = self.routes("union(terminal(paint(tile() c [C>]) 'a 'data CENTER c) mp(tile(1 0) bank(0))"
                             "terminal(paint(tile(2 0) c [>C]) 'b 'data CENTER c) tile(0 1)"
                             "transport('a 'b))")
        self.assertEqual(routes, {(0, 0): "[C>U]", (0, 1): "[D>R]", (1, 1): "[L>R]", (2, 1): "[L>D]",
                                  (2, 0): "[U>C]", (1, 0): "messages"})

    def test_only_a_socket_off_the_banks_tiles_gets_a_warning(self):
        self.write("post.w", POST)
        program = "union(code(rect(0 0 3 1) 'post [s:color(bank(1))]) mp(rect(0 0 {} 1) bank(1)))"
        self.assertEqual(self.paint(program.format(3)).said, "")
        self.assertIn("on tile (2, 0), no route carries the messages of its bank; add one with `mp`",
                      self.paint(program.format(2)).err)

    def test_a_receiver_that_no_header_can_name_gets_a_warning(self):
        self.write("post.w", POST)
        program = "mp(union(tile() code(tile({} {}) 'post [s:color(bank(1))])) bank(1))"
        for x, y in (4095, 0), (0, 4095):
            self.assertEqual(self.paint(program.format(x, y)).said, "")
        for x, y in (4096, 0), (1, 4096):
            self.assertIn(f"`post` receives messages on tile ({x}, {y})",
                          self.paint(program.format(x, y)).err)

    def test_a_painted_route_may_lead_into_a_bank_on_its_first_color(self):
        self.write("k.w", "socket s;\ns[] <- 1:u32;\n")
        program = "hstack(code(paint(tile() color({0}) [C>R]) 'k [s:color({0})])\nmp(tile() bank(1)))"
        self.assertEqual(self.paint(program.format(7)).said, "")
        self.assertRegex(self.paint(program.format(8)).err,
                         r"(?s)route ends nowhere.*a.paint:2:1: note: there it is kept for the messages")

    def test_calls_reach_every_tile_of_the_bank_and_plain_sends_need_no_agreement(self):
        self.write("half.w", "socket s;\nhp v;\nforever dispatch(s) { wavelet(hp a) { v <- a; } }\n")
        self.write("whole.w", "socket s;\nu32 v;\nforever dispatch(s) { wavelet(u32 a) { v <- a; } }\n")
        program = ("let s = color(bank(0))\n"
                   "mp(hstack(code(tile() 'send [s:s]) code(tile() 'half [s:s]) code(tile() 'whole [s:s]))"
                   " bank(0))")
        self.write("send.w", "socket s;\ns[] <- 1:u32;\n")
        self.assertEqual(self.paint(program).said, "")
        self.write("send.w", "socket s;\ns[] <- wavelet(1);\n")
        self.fails(program, "different signatures")

    def test_the_summaries_and_the_listing_show_it(self):
        self.paint("mp(rect(0 0 3 2) bank(1))", "note=note", "ps=a.ps")
        self.assertIn("colors: 5 of 24\n  bank 1, colors 7 to 11: messages on 6 tiles\n", self.read("note"))
        self.assertRegex(self.read("a.ps"), r"7 wire .* link .* link .* dot")
        listing = self.tool("asm", "disassemble", "image=a.img").out
        self.assertIn("route color(7) messages;", listing)
        self.write("a.s", listing)
        self.tool("asm", "source=a.s", "image=b.img")
        self.assertEqual((self.folder / "a.img").read_bytes(), (self.folder / "b.img").read_bytes())
        for wrong, phrase in (("color(8) messages;", "first color of a bank"),
                              ("color(7) messages ring;", "ring"),
                              ('color(7) messages; route color(11) positions("L>R");', "color 11"),
                              ('color(2) from(9) positions("L>R"); route color(7) messages;', "color 9")):
            self.write("a.s", listing.replace("color(7) messages;", wrong))
            self.assertIn(phrase, self.tool("asm", "source=a.s", "image=b.img", status=1).err)
