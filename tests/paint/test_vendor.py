"""The term `vendor`: where a layout lies with it, and what is said without it."""

from harness import environment
from layouts import PaintTest

SENDER = "socket tx;\ntx[] <- 1:u32;\n"


class Vendor(PaintTest):

    def test_a_layout_stays_where_it_is_placed(self):
        program = "place(code(rect(1 0 2 1) 'idle) 4 3)"
        self.assertEqual(sorted(self.tiles(program)), [(0, 0), (1, 0)])
        self.assertEqual(sorted(self.tiles(program, "vendor", "note=note")), [(5, 3), (6, 3)])
        self.assertIn("fabric: 2 by 1 from (5, 3),", self.read("note"))

    def test_the_environment_gives_the_term_and_the_tools_get_it(self):
        self.write("k.w", "xp v;\n")
        self.write("a.paint", "code(tile(2 1) 'k)")
        for value, times in ("1", 3), ("0", 0), ("", 0):
            said = self.tool("paint", "source=a.paint", "map=a.map", "verbose",
                             env=environment() | {"SCHEELITE_VENDOR": value}).said
            self.assertEqual(said.split().count("vendor"), times, said)
            self.assertIn(" 2 1 )" if times else " 0 0 )", self.read("a.map"))

    def test_coordinates_are_from_0_to_32767_and_the_limits_are_the_bounding_boxs(self):
        self.paint("code(rect(31744 31488 1024 1280) 'idle)", "vendor")
        for x, y, corner in ((-1, 0, "(-1, 0)"), (0, -1, "(0, -1)"),
                             (32767, 0, "(32768, 1)"), (0, 32767, "(1, 32768)")):
            self.fails(f"rect({x} {y} 2 2)", "off the fabric", corner, terms=["vendor"])
            self.paint(f"rect({x} {y} 2 2)")

    def test_a_route_may_cross_the_edge(self):
        self.write("k.w", SENDER)
        program = "code(paint(tile() color(3) [C>L]) 'k [tx:color(3)])"
        self.assertIn("route leaves the fabric", self.paint(program).err)
        self.assertEqual(self.paint(program, "vendor").said, "")

    def test_messages_name_tiles_where_they_lie(self):
        self.write("k.w", SENDER)
        said = self.paint("union(code(paint(tile(5 3) color(3) [C>R]) 'k [tx:color(3)]) tile(6 3))",
                          "vendor").err
        self.assertIn("from tile (5, 3) goes by [C>R] into tile (6, 3)", said)
        self.fails("let c = color()  union(terminal(paint(tile(5 3) c [C>]) 'a 'data CENTER c)"
                   "paint(tile(6 3) c [U>D]) terminal(paint(tile(7 3) c [>C]) 'b 'data CENTER c)"
                   "transport('a 'b))",
                   "on tile (6, 3)", terms=["vendor"])

    def test_without_it_a_move_that_a_kernel_can_see_gets_a_warning(self):
        readers = {"xp at address(0x7c46);\nxp v <- at;": "x", "xp at address(0x7c45);\nxp v <- at;": "y",
                   "import registers;\nxp v <- tile_x();": "x", "import registers;\nxp v <- tile_y();": "y",
                   'import registers;\nprint("{}", tile_y());': "y",
                   "xp at[2] address(0x7c45);\nxp i;\nxp v <- at[i];": "xy",
                   "import registers;\nxp v <- 1;": ""}
        for kernel, axes in readers.items():
            self.write("k.w", kernel + "\n")
            for moved, place in ("x", "3 0"), ("y", "0 3"), ("-", "0 0"):
                with self.subTest(kernel=kernel, moved=moved):
                    said = self.paint(f"code(tile({place}) 'k)").said
                    self.assertEqual("layout is moved" in said and "`vendor`" in said, moved in axes, said)
            self.assertEqual(self.paint("code(tile(3 3) 'k)", "vendor").said, "")

    def test_so_does_a_move_of_tiles_that_send_messages(self):
        self.write("k.w", SENDER)
        program = "mp(code(tile({}) 'k [tx:color(bank(0))]) bank(0))"
        self.assertIn("from (0, 2) to (0, 0), and `k` sends messages", self.paint(program.format("0 2")).err)
        self.assertEqual(self.paint(program.format("0 0")).said, "")
