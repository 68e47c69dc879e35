"""What a new reader must be able to follow on the page: streams, loops, values, time and a row's result."""

import json
import re
import shutil
import struct

from harness import ROOT, run
from page_case import CHOSEN_NUMBER, PageCase
from programs import (CHECKED, DEADLOCK, LARGE_ARRAYS, SQUARE, TWO_TASKS, VALUES, page_of, row_page,
                      write_files)

# Draws the fabric afresh, and gives each text on it as [text, left, top, right, bottom].
CANVAS_TEXTS = """(async () => {
    const [map, texts] = [document.getElementById('map'), []];
    const context = map.getContext('2d');
    context.fillText = (text, x, y) => {
        const size = context.measureText(text);
        texts.push([String(text), x - size.actualBoundingBoxLeft, y - size.actualBoundingBoxAscent,
                    x + size.actualBoundingBoxRight, y + size.actualBoundingBoxDescent]);
    };
    document.getElementById('zoom-fit').click();
    await new Promise(requestAnimationFrame);
    delete context.fillText;
    return texts;
})()"""
# Whether all of each match can be seen, with nothing scrolled.
IN_SIGHT = """((selector) => [...document.querySelectorAll(selector)].map((node) => {
    const box = node.getBoundingClientRect();
    return [[box.left + 2, box.top + 2], [box.right - 2, box.bottom - 2]]
        .every(([x, y]) => node.contains(document.elementFromPoint(x, y)));
}))"""
ACTIVE_ADDRESS = """document.getElementById(listing.getAttribute('aria-activedescendant'))
    .querySelector('.number').textContent"""
SMALL = {"width": 1024, "height": 640}


class Reading(PageCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        lesson = shutil.copytree(ROOT / "tutorial/main-3-regions/11-stencil", cls.folder / "11-stencil",
                                 ignore=shutil.ignore_patterns("test-*"))
        cls.stencil = row_page(lesson, "tutorial")
        cls.deadlock = page_of(cls.folder / "deadlock", DEADLOCK)
        cls.tasks = page_of(cls.folder / "tasks", TWO_TASKS)
        cls.values = page_of(cls.folder / "values", VALUES)
        write_files(cls.folder / "sums", CHECKED)
        cls.failed = row_page(cls.folder / "sums", "wrong")

    def canvas_texts(self):
        return self.browser.evaluate(CANVAS_TEXTS)

    def in_sight(self, selector):
        return self.browser.evaluate(f"{IN_SIGHT}({json.dumps(selector)})")

    def tip_at(self, right=0, down=0):
        x, y = self.browser.middle("#map")
        self.browser.mouse("mouseMoved", x + right, y + down)
        return self.text("#tip")

    def variable(self, name):
        """A selector for its entry in the side panel."""
        number = self.browser.texts(".variable > span > button").index(name) + 1
        return f".variable:nth-child({number})"

    def shown_numbers(self):
        """Those in the tiles, by rows from the top. The leftmost and the lowest belong to the axes."""
        numbers = [text for text in self.canvas_texts() if re.fullmatch(r"-?[\d.]+", text[0])]
        left, bottom = min(text[3] for text in numbers), max(text[2] for text in numbers)
        inside = [(round((top + low) / 8), x, float(text)) for text, x, top, right, low in numbers
                  if right > left + 3 and top < bottom - 3]
        return [number for *_, number in sorted(inside)]

    # ---- Streams

    def test_a_pair_of_colors_is_one_stream_with_its_sockets_name_and_its_traffic(self):
        self.browser.open(self.stencil)
        self.browser.click("[value=traffic] + span")
        chips = self.browser.texts(".chips button")
        self.assertEqual([re.sub(r"\d+", "N", chip) for chip in sorted(chips)],
                         ["All colors", "east N+N", "north N+N", "south N+N", "west N+N"])
        self.choose_tile(2, 1)
        self.browser.click("#tile-details tr:has(.color) .color")
        self.assertEqual(self.text(".chips [aria-pressed=true]").split()[0], "east")
        self.assertIn("(2, 1) plate\n4 wavelets on its busiest link, 4 to its core", self.tip_at(down=30))
        self.assertEqual(self.browser.texts("#links .streams"),
                         [self.text(".chips [aria-pressed=true]")] * 5)

    # ---- The listing

    def test_up_and_down_reach_every_instruction_of_a_loop(self):
        self.browser.open(self.tasks)
        self.choose_tile(1, 0)
        addresses = [number for number in self.browser.texts("#listing .number") if number]
        self.browser.click("#source-5")
        marked = self.browser.texts("#listing [aria-selected=true] .number")
        self.assertGreater(addresses.index(marked[-1]) - addresses.index(marked[0]), len(marked),
                           "the loop's line should have instructions on both sides of its body")
        self.browser.press("#listing", *["ArrowUp"] * len(addresses))
        for key, wanted in ("ArrowDown", addresses[1:]), ("ArrowUp", addresses[-2::-1]):
            reached = []
            for _ in wanted:
                self.browser.call("Input.dispatchKeyEvent", type="keyDown", key=key)
                reached.append(self.browser.evaluate(ACTIVE_ADDRESS))
            self.assertEqual(reached, wanted)
        self.browser.press("#listing", "End")
        self.assertEqual(self.in_sight("#listing .current .number"), [True])

    # ---- Maps

    def test_a_map_draws_each_tiles_block_or_one_element_or_the_sum_or_the_largest(self):
        wanted = [float(word) for word in (self.stencil.parent / "want.txt").read_text().split()]
        plate = [wanted[at:at + 6] for at in range(0, 24, 6)]
        blocks = [[plate[y + row][x + column] for row in (0, 1) for column in (0, 1)]
                  for y in (2, 0) for x in (0, 2, 4)]
        self.browser.open(self.stencil)
        self.browser.click(f"{self.variable('u')} > button")
        self.assertEqual(self.shown_numbers(), [value for row in reversed(plate) for value in row])
        self.assertEqual(self.tip_at(-20, 25), f"(2, 1) plate\nu[1][0] = {plate[1][2]:g}")
        for mode, reduce in ("sum", sum), ("largest", max):
            self.enter("#map-mode", mode, "change")
            self.assertEqual(self.shown_numbers(), [reduce(block) for block in blocks])
        self.enter("#map-mode", "element", "change")
        self.enter("#map-index-1", 1, "change")
        self.assertEqual(self.shown_numbers(), [block[1] for block in blocks])
        self.assertIn("plate.u[0][1] at the end of the run", self.text("#legend"))

    def test_the_sum_and_the_largest_count_the_elements_that_the_page_has_no_room_for(self):
        self.browser.open(page_of(self.folder / "large", LARGE_ARRAYS, "trace_to=1"))
        self.choose_tile(19, 0)
        self.assertIn("largest 16777215 · sum 16777234 · miget", self.text(self.variable("x")))
        self.browser.click(f"{self.variable('x')} > button")
        self.enter("#map-mode", "sum", "change")
        self.assertIn("sum of k.x[] at the end of the run 1677721516777234", self.text("#legend > *"))
        self.enter("#map-mode", "element", "change")
        self.enter("#map-index-0", 9999, "change")
        self.assertIn("no room for x[9999]", self.text("#legend"))

    # ---- Values

    def test_a_float_has_the_digits_that_give_it_back(self):
        self.browser.open(self.values)
        shown = self.text(f"{self.variable('floats')} summary").split(", ")
        self.assertEqual(shown[:4], ["16777215", "0.1", "1.0000001", "-0"])
        kept = run("miget", "image=bench.core", "symbol=k.floats", cwd=self.values.parent).out.split()
        self.assertEqual(*([struct.pack("f", float(text)) for text in texts] for texts in (shown, kept)))

    def table_of(self, name):
        if not self.browser.texts(f"{self.variable(name)} table"):
            self.browser.click(f"{self.variable(name)} summary")
        return self.browser.evaluate(f"""[...document.querySelectorAll('{self.variable(name)} tr')]
            .map((row) => [...row.cells].map((cell) => cell.textContent))""")

    def test_an_array_of_several_dimensions_keeps_its_rows(self):
        self.browser.open(self.values)
        self.assertEqual(self.text(f"{self.variable('grid')} summary"), "[0, 1, 2], [10, 11, 12]")
        self.assertEqual(self.table_of("grid"),
                         [["", "[0]", "[1]", "[2]"], ["[0]", "0", "1", "2"], ["[1]", "10", "11", "12"]])
        self.assertEqual(self.table_of("cube"), [["[0]", "[[0, 0], [0, 0]]"], ["[1]", "[[0, 7], [0, 0]]"]])

    def test_a_struct_and_a_union_show_their_members_and_a_member_can_be_mapped(self):
        self.browser.open(self.values)
        self.assertEqual(self.text(f"{self.variable('first')} summary"),
                         "tag: -4, place: [0, 2.5], about: {mass: 0.25, id: -70000}")
        self.assertEqual(self.text(f"{self.variable('bits')} summary"), "whole: 1, halves: [0, 16256]")
        self.assertEqual(self.text(f"{self.variable('bodies')} > span"), "bodies struct body[3]")
        self.assertEqual(self.table_of("bodies")[::3],
                         [["", "tag", "place", "about"],
                          ["[2]", "-4", "[0, 2.5]", "{mass: 0.25, id: -70000}"]])
        self.browser.click(f"{self.variable('bodies')} > button")
        self.assertEqual(self.browser.texts("#map-field option"),
                         ["[].tag", "[].place[]", "[].about.mass", "[].about.id"])
        self.enter("#map-field", 1, "change")
        self.assertEqual(self.shown_numbers(), [0, 2.5, 0, 1.5, 0, 0.5])

    def test_a_struct_of_an_image_without_types_shows_its_words(self):
        folder = self.values.parent
        listing = run("asm", "disassemble", "image=bench.core", cwd=folder).out
        (folder / "plain.s").write_text(re.sub(r"(?m)^\s*//#scope.*\n", "", listing), encoding="utf-8")
        run("asm", "source=plain.s", "image=plain.core", cwd=folder)
        run("fabview", "core=plain.core", "out=plain.html", cwd=folder)
        self.browser.open(folder / "plain.html")
        self.assertEqual(self.text(f"{self.variable('bits')} :is(.muted, summary)"), " u16[2] 0, 16256")

    # ---- Time

    def test_the_marked_line_is_one_of_the_task_that_runs(self):
        events = json.loads((self.tasks.parent / "trace.json").read_text())["traceEvents"]
        first, *_, last = [event for event in events if event.get("cat") == "task" and event["pid"] == 2]
        self.browser.open(self.tasks)
        self.choose_tile(1, 0)

        def lines_in(cycles):
            return set(self.browser.evaluate(f"""{list(cycles)}.map((cycle) => {{
                slider.value = cycle;
                slider.oninput();
                return document.querySelector('{CHOSEN_NUMBER}')?.textContent ?? 'none';
            }})"""))

        def cycles_of(task):
            return range(task["ts"], task["ts"] + task["dur"])

        self.assertEqual(lines_in(cycles_of(last)) - {"9", "10"}, {"11", "12"})
        self.assertEqual(lines_in(cycles_of(first)) - {"9"}, {"5", "6", "7"})
        self.assertEqual(lines_in([last["ts"] - 1]), {"none"})
        self.assertIn("Variables at the end of the run", self.browser.texts("#tile h3"))

    def test_the_last_step_of_a_deadlock_shows_both_tiles_waiting_and_their_full_queues(self):
        self.browser.open(self.deadlock)
        self.enter("#slider", 10**6, "input")
        self.assertRegex(self.text("#cycle"), r"^End, after \d+ cycles$")
        texts = [text for text, *_ in self.canvas_texts()]
        self.assertEqual(sorted(text for text in texts if "wait" in text or text in ("4", "8", "main")),
                         ["4", "4", "8", "8", "8", "8", "ping.w:3 waits", "pong.w:4 waits", "waits to send",
                          "waits to send"])
        self.browser.press("#map", "ArrowRight")
        self.assertEqual(self.text(CHOSEN_NUMBER), "4")
        self.assertEqual(sorted(self.browser.texts("#moment p")), [
            "color 5: 4 queued in the router, from the left", "color 5: 8 queued for rx",
            "color 6: 8 queued to leave tx", "main thread waits to send at pong.w:4"])
        self.enter("#slider", 3, "input")
        self.assertEqual(self.browser.texts("#moment p"), ["task main runs at pong.w:4"])

    def test_a_task_that_waits_for_its_microthreads_does_not_count_as_running(self):
        self.browser.open(self.stencil)
        events = json.loads((self.stencil.parent / "bench-trace.json").read_text())["traceEvents"]
        first = min(event["ts"] for event in events if event.get("cat") == "receive" and event["pid"] == 7)
        self.enter("#slider", first - 1, "input")
        self.assertEqual(self.browser.texts("#moment p")[0], "task main waits for microthreads at halo.w:11")

    def test_a_trace_of_the_first_release_still_marks_the_task(self):
        trace = json.loads((self.tasks.parent / "trace.json").read_text())
        trace["traceEvents"] = [event for event in trace["traceEvents"]
                                if event.get("cat") not in ("send", "receive", "queued", "unfinished")]
        for event in trace["traceEvents"]:
            event.get("args", {}).pop("lines", None)
        (self.tasks.parent / "old.json").write_text(json.dumps(trace))
        run("fabview", "core=bench.core", "trace=old.json", "out=old.html", cwd=self.tasks.parent)
        self.browser.open(self.tasks.parent / "old.html")
        self.choose_tile(1, 0)
        self.enter("#slider", trace["otherData"]["cycles"] - 1, "input")
        self.assertEqual((self.text(CHOSEN_NUMBER), self.text("#moment p")),
                         ("11", "task rx_wavelet runs from dst.w:11"))

    # ---- A small window

    def test_a_small_window_has_a_deadlocks_labels_the_key_and_the_hottest_line_in_sight(self):
        for page, labels in (self.deadlock, 2), (page_of(self.folder / "square", SQUARE), 4):
            self.browser.open(page, **SMALL)
            width, height = self.browser.evaluate("[map.clientWidth, map.clientHeight]")
            boxes = [box for text, *box in self.canvas_texts() if text.endswith(" waits")]
            self.assertEqual([0 <= left < right <= width and 0 <= top < bottom <= height
                              for left, top, right, bottom in boxes], [True] * labels)
            self.assertEqual(self.in_sight("#cycles-key > span"), [True] * 6)
            self.assertEqual(self.in_sight("#hottest h2, #hottest .hot:first-child, #links h2"), [True] * 3)

    def test_the_busiest_links_are_listed_and_lead_to_their_tiles(self):
        kernel = "sp socket tx, rx;\nsp x[9];\n∀i in [0, {}) tx[] <- x[i];\n∀i in [0, {}) x[i] <- rx[];\n"
        uneven = DEADLOCK | {"ping.w": kernel.format(3, 7), "pong.w": kernel.format(7, 3)}
        self.browser.open(page_of(self.folder / "uneven", uneven))
        self.assertEqual(self.browser.texts("#links td:first-child"), ["(1, 0) → (0, 0)", "(0, 0) → (1, 0)"])
        self.assertEqual([text.split()[0] for text in self.browser.texts("#links .amount")], ["7", "3"])
        for number, name in (1, "(1, 0) pong"), (2, "(0, 0) ping"):
            self.browser.click(f"#links tr:nth-child({number}) button")
            self.assertEqual(self.browser.texts("#layers :checked + span, #tile-name"), ["Traffic", name])

    # ---- Rows, prints and reloads

    def test_a_page_names_its_row_and_says_how_its_check_ended(self):
        self.browser.open(self.stencil)
        self.assertEqual(self.browser.evaluate("document.title"), "11-stencil · tutorial · Scheelite report")
        self.assertEqual(self.text("#verdict.good"), "✓ Check passed")
        self.assertEqual(self.in_sight("#check"), [False])
        self.browser.open(self.failed)
        self.assertEqual(self.text("#title, #settings, #verdict.bad"),
                         "sums · wrong N=2 NOTE=<i>it's</i> ✕ Check failed")
        self.assertIn("2 of 2 elements differ", self.text("#check"))

    def test_a_row_that_was_not_checked_is_not_green(self):
        for term in "VIEWCHECK=no", "VIEWFLAGS=cycles=1000":
            self.browser.open(row_page(self.folder / "sums", "other", term))
            self.assertEqual(self.text("#verdict:not(.good)"), "Clean run, not checked")
            self.assertFalse((self.folder / "sums/test-other/got.txt").exists())

    def test_printed_lines_stay_text_and_lead_to_their_tile_line_and_cycle(self):
        self.browser.open(self.failed)
        self.assertEqual(self.browser.texts("#prints code"),
                         [f"<b>total</b> is {total}" for total in (0, 1, 1, 3)])
        cycle = self.browser.texts("#prints li button")[3].split()[1]
        self.browser.click("#prints li:nth-child(4) button")
        self.assertEqual((self.text("#tile-name"), self.text(CHOSEN_NUMBER), self.text("#cycle").split()[1]),
                         ("(1, 0) k", "6", cycle))
        self.browser.click("#prints-of-tile")
        self.assertEqual(self.browser.texts("#prints li:not([hidden]) code"),
                         [f"<b>total</b> is {total}" for total in (1, 3)])

    def test_of_many_printed_lines_the_first_and_the_last_are_shown(self):
        self.browser.open(row_page(self.folder / "sums", "other", "N=1500", "VIEWCHECK=no", "VIEWTRACE=no"))
        lines = self.browser.texts("#prints li")
        logged = (self.folder / "sums/test-other/bench-view.log").read_text().splitlines()
        self.assertEqual((self.text("#prints h2"), len(lines)), ("3,000 printed lines", 2001))
        self.assertEqual(lines[1000], "1,000 lines left out here; the log has them")
        self.assertEqual([lines[at].split(" is ")[1] for at in (999, 1001, 2000)],
                         [logged[at].split(" is ")[1] for at in (999, 2000, 2999)])

    def test_a_reload_keeps_the_tile_the_layer_and_the_map(self):
        self.browser.open(self.stencil)
        self.choose_tile(3, 2)
        self.browser.click(f"{self.variable('padded')} > button")
        self.enter("#map-mode", "sum", "change")
        self.browser.click("#source-13")
        shown = "#tile-name, #legend b, " + CHOSEN_NUMBER
        self.browser.reload()
        self.assertEqual(self.browser.texts(shown),
                         ["sum of plate.padded[][] at the end of the run", "(3, 2) plate", "13"])
        self.browser.evaluate("location.hash = '#tile=9,9&layer=constructor&variable=gone'")
        self.browser.reload()
        self.assertEqual(self.text("#tile-name"), "(1, 1) plate")
