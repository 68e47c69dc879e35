"""The page, driven in a browser as a reader would drive it."""

import html
import json

from harness import run
from page_case import CHOSEN_NUMBER, CHOSEN_SOURCE, PageCase
from programs import DEADLOCK, GRID, LONG, MAILED, PAIR, STALLING, hosted_page, page_of

CHOSEN_LISTING = "#listing [aria-selected=true] .text"
# Counts the canvas's pixels that have the color of a property of the style sheet.
PIXELS = """((name) => {
    const hex = getComputedStyle(document.body).getPropertyValue(name).trim();
    const wanted = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
    const map = document.getElementById('map');
    const { data } = map.getContext('2d').getImageData(0, 0, map.width, map.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) count += wanted.every((value, i) => data[at + i] === value);
    return count;
})"""
# Moves the pointer over the canvas, and gives the places, from its middle, at which each port's tip shows.
PORT_TIPS = """(() => {
    const [map, tip, places] = [document.getElementById('map'), document.getElementById('tip'), {}];
    const box = map.getBoundingClientRect();
    for (let x = 0; x < box.width; x += 14) {
        for (let y = 0; y < box.height; y += 14) {
            map.onpointermove({ offsetX: x, offsetY: y });
            if (tip.hidden || tip.textContent.startsWith('(')) continue;
            (places[tip.textContent] ??= []).push([x - box.width / 2, y - box.height / 2]);
        }
    }
    return places;
})()"""


class Page(PageCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.pair = page_of(cls.folder / "pair", PAIR)
        cls.deadlock = page_of(cls.folder / "deadlock", DEADLOCK)
        cls.grid = page_of(cls.folder / "grid", GRID, "trace_tiles=0,0,2,2", "trace_to=20")
        cls.hosted = hosted_page(cls.folder / "hosted", rows=2, values=3)
        cls.overfed = hosted_page(cls.folder / "overfed", rows=40, values=100)

    def test_a_click_on_a_tile_shows_its_kernel_and_values(self):
        self.browser.open(self.pair)
        self.assertEqual(self.text("#verdict"), "✓ Clean run")
        self.browser.click("#map", right=-60)
        self.assertEqual(self.text("#tile-name"), "(0, 0) src")
        self.assertEqual(sorted(self.browser.texts("summary")), ["-7", "0.25, -3", "1.5, -2, 4"])
        self.assertIn("[C>R]3 right", self.text("#tile-details"))
        self.browser.click("#map", right=60)
        self.assertEqual(self.text("#tile-name"), "(1, 0) dst")
        self.assertIn("3.5", self.browser.texts("summary"))

    def test_a_line_leads_to_its_instructions_and_back(self):
        self.browser.open(self.pair)
        self.browser.click("#map", right=60)
        self.browser.click("#source-3")
        self.assertIn("fadds", self.text(CHOSEN_LISTING))
        self.assertNotIn("fmuls", self.text(CHOSEN_LISTING))
        row = next(n for n, text in enumerate(self.browser.texts("#listing .text"), 1) if "fmuls" in text)
        self.browser.click(f"#listing-{row}")
        self.assertEqual(self.text(CHOSEN_SOURCE), PAIR["dst.w"].splitlines()[3])

    def test_each_line_has_the_cycles_of_the_profile(self):
        self.browser.open(self.pair)
        self.browser.click("#map", right=60)
        profile = json.loads((self.pair.parent / "profile.json").read_text())
        lines = next(kernel["lines"] for kernel in profile["kernels"] if kernel["name"] == "dst")
        wanted = {line["line"]: str(line["issuing"] + line["receiving"] + line["sending"]) for line in lines}
        self.assertEqual(self.browser.texts("#source .count"), ["", "", wanted[3], wanted[4]])

    def test_a_line_shows_its_stalls_apart_from_its_work(self):
        self.browser.open(page_of(self.folder / "stalls", STALLING))
        self.browser.click("#map")
        self.assertEqual(self.browser.evaluate("document.querySelector('#source-2').title"),
                         "work: 5 cycles\nbank clash: 4 cycles\ndelay for a store: 13 cycles")
        for panel in "#source", "#hottest":
            self.assertEqual(len(self.browser.texts(f"{panel} .clash, {panel} .store-delay")), 2)

    def test_markup_in_a_comment_stays_text_and_nothing_is_fetched(self):
        self.browser.open(self.pair)
        self.browser.click("#map", right=-60)
        self.assertEqual(self.browser.texts("#source .text"), PAIR["src.w"].splitlines())
        self.assertEqual(self.browser.evaluate("document.title"), "bench · Scheelite report")
        requests = [event["params"]["request"]["url"] for event in self.browser.events
                    if event["method"] == "Network.requestWillBeSent"]
        self.assertEqual(requests, [self.pair.as_uri()])

    def test_a_deadlock_is_the_first_view_and_leads_to_each_line(self):
        self.browser.open(self.deadlock)
        self.assertEqual(self.text("#verdict"), "↻ Deadlock")
        self.assertEqual(self.text(".ring"), "(0, 0) ping.w:3 → (1, 0) pong.w:4 → (0, 0)")
        self.assertEqual(self.text(CHOSEN_NUMBER), "3")
        self.assertGreater(self.browser.evaluate(f"{PIXELS}('--bad')"), 500)
        self.browser.click(".ring button:nth-of-type(2)")
        self.assertEqual(self.text("#tile-name"), "(1, 0) pong")
        self.assertEqual(self.text(CHOSEN_NUMBER), "4")
        self.assertRegex(self.text("#tile-details"), r"rxinput \d ◆ \d+ left")

    def test_the_keyboard_chooses_tiles_and_lines(self):
        self.browser.open(self.pair)
        self.browser.press("#map", "ArrowLeft", "ArrowLeft")
        self.assertEqual(self.text("#tile-name"), "(0, 0) src")
        self.browser.press("#map", "ArrowRight")
        self.browser.press("#source", "ArrowUp")
        self.assertEqual(self.text(CHOSEN_SOURCE), PAIR["dst.w"].splitlines()[2])

    def test_the_slider_shows_what_a_tile_was_doing(self):
        events = json.loads((self.pair.parent / "trace.json").read_text())["traceEvents"]
        wait = next(event for event in events if event["name"] == "wait to receive")
        self.browser.open(self.pair)
        x, y = self.browser.middle("#map")
        for cycle, doing in ((wait["ts"], "waits to receive"), (wait["ts"] + wait["dur"], "main")):
            self.enter("#slider", cycle, "input")
            self.browser.mouse("mouseMoved", x + 60 + cycle, y)
            self.assertEqual(self.text("#tip"), f"(1, 0) dst\n{doing}")

    def test_every_layer_draws_near_and_far_in_light_and_dark(self):
        for page, dark in ((self.deadlock, True), (self.grid, False), (self.overfed, True)):
            self.browser.open(page, dark=dark)
            self.assertEqual(self.browser.evaluate("getComputedStyle(document.body).colorScheme"),
                             "dark" if dark else "light")
            pictures = set()
            for layer in ("kernels", "routes", "busy", "sending", "time"):
                self.browser.click(f"[value={layer}] + span")
                self.assertTrue(self.text("#legend"))
                pictures.add(self.browser.evaluate("document.getElementById('map').toDataURL()"))
            self.assertEqual(len(pictures), 5)

    def test_each_tile_of_a_large_fabric_has_its_own_values_cycles_and_routes(self):
        self.browser.open(self.grid)
        series = json.loads((self.grid.parent / "profile.json").read_text())["tiles"]["issuing"]
        issuing = {first + i * step: value for first, count, step, value in zip(*[iter(series)] * 4)
                   for i in range(count)}
        for x, y in ((3, 0), (41, 33), (89, 69)):
            self.choose_tile(x, y)
            self.assertEqual(self.browser.texts("summary"), [str(100 * x + y), str(x)])
            self.assertIn(f"issuing{issuing[90 * y + x]:,} ", self.text("#tile-details"))
            self.assertIn("color 7[C>C]", self.text("#tile-details"))
        self.browser.click(".variable > button")
        self.assertIn("k.place at the end of the run 08969", " ".join(self.browser.texts("#legend > *")))

    def rows(self, panel):
        cells = self.browser.texts(f"{panel} .traffic td")
        return list(zip(cells[::3], cells[1::3], cells[2::3]))

    def test_a_bank_is_drawn_and_shows_where_its_messages_went(self):
        self.browser.open(page_of(self.folder / "mailed", MAILED))
        places = {(-60, 60): "3 right", (60, 60): "3 up", (60, -60): "3 to the core"}
        for (right, down), traffic in places.items():
            self.browser.click("#map", right=right, down=down)
            self.assertIn(f"color 7messages{traffic}", self.text("#tile-details"))

    def test_ports_are_listed_with_their_traffic_and_lead_to_their_tiles(self):
        self.browser.open(self.hosted)
        self.assertEqual(self.rows("#ports"), [
            ("feed L0/2", "3", "6"), ("feed L1/2", "3", "6"),
            ("drain R0/6", "1", "2"), ("drain R1/6", "1", "2"),
            ("wire R0/3 → L0/5", "2", ""), ("wire R1/3 → L1/5", "2", "")])
        self.browser.click("#ports tr:nth-child(4) button")
        self.assertEqual(self.text("#tile-name"), "(2, 1) no kernel")
        self.assertEqual([row[0] for row in self.rows("#tile")], ["drain R1/6", "wire R1/3 → L1/5"])
        self.browser.press("#map", "ArrowLeft")
        self.assertEqual(self.rows("#tile"), [])

    def test_a_long_placed_fabric_shows_its_own_coordinates(self):
        self.browser.open(page_of(self.folder / "long", LONG, "vendor", "drain=L20000/2:out.bin"))
        self.assertEqual(self.rows("#ports"), [("drain L20000/2", "1", "2")])
        self.assertEqual(self.text("#tile-name"), "(1, 20000) k")
        self.enter("#tile-x", 32767, "change")
        self.browser.press("#map", "ArrowUp")
        self.assertEqual(self.text("#tile-name"), "(32767, 20001) no kernel")

    def test_each_port_has_a_mark_on_its_side_and_a_wire_has_two(self):
        self.browser.open(self.hosted)
        tips = self.browser.evaluate(PORT_TIPS)
        sides = {tip: {(x > 0, y < 0) for x, y in places} for tip, places in tips.items()}
        self.assertEqual(sides, {
            tip: {(is_right, row == 1) for is_right in rights} for row in (0, 1) for tip, rights in (
                (f"feed L{row}/2\n3 wavelets, 6 words", [False]),
                (f"drain R{row}/6\n1 wavelet, 2 words", [True]),
                (f"wire R{row}/3 → L{row}/5\n2 wavelets, 7 cycles long", [False, True]))})
        places = tips["drain R1/6\n1 wavelet, 2 words"]
        self.browser.click("#map", *places[len(places) // 2])
        self.assertEqual(self.text("#tile-name"), "(2, 1) no kernel")

    def test_ports_follow_the_chosen_color(self):
        self.browser.open(self.hosted)
        self.browser.click("#color-5")
        wires = ["wire R0/3 → L0/5", "wire R1/3 → L1/5"]
        self.assertEqual([row[0] for row in self.rows("#ports")], wires)
        self.assertEqual(sorted(tip.split("\n")[0] for tip in self.browser.evaluate(PORT_TIPS)), wires)

    def test_many_ports_share_rows_that_open(self):
        self.browser.open(self.overfed)
        self.assertEqual(self.text("#ports h2"), "120 ports")
        self.assertEqual(self.rows("#ports")[0][0], "40 feeds L/2 ◆ words left")
        self.assertEqual(self.rows("#ports")[1:],
                         [("40 drains R/6", "40", "80"), ("40 wires R/3 → L/5", "80", "")])
        self.browser.click("#ports tbody:last-child .fold")
        self.assertEqual(self.rows("#ports")[3:],
                         [(f"wire R{row}/3 → L{row}/5", "2", "") for row in range(40)])
        self.browser.click("#ports tbody:last-child .fold")
        self.assertEqual(len(self.rows("#ports")), 3)

    def test_a_run_with_no_ports_shows_none(self):
        self.browser.open(self.pair)
        self.assertTrue(self.browser.evaluate("document.getElementById('ports').hidden"))
        self.assertNotIn("feed", self.text("#legend"))

    def test_an_assembled_image_that_never_ran_is_disassembled(self):
        (self.folder / "k.s").write_text("task main id(8) status(active) {\n  mov16 R1 = 5;\n}\n")
        run("asm", "source=k.s", "image=k.pe", cwd=self.folder)
        run("fabview", "core=k.pe", "out=plain.html", cwd=self.folder)
        self.browser.open(self.folder / "plain.html")
        self.assertEqual(self.text("#verdict"), "Not run")
        self.assertIn("mov16 R1 = 0x0005", self.text("#listing .linked .text"))
        self.assertEqual(self.browser.texts("#layers label:not([hidden])"), ["Kernels"])

    def test_the_page_works_in_a_sandboxed_frame(self):
        probe = '<script type="module">parent.postMessage(verdict.textContent, "*")</script>'
        inner = html.escape(self.pair.read_text(encoding="utf-8") + probe)
        (self.folder / "notebook.html").write_text(
            "<meta charset=utf-8>"
            "<script>said = new Promise((done) => onmessage = (e) => done(e.data))</script>"
            f'<iframe sandbox="allow-scripts" width=900 height=720 srcdoc="{inner}"></iframe>',
            encoding="utf-8")
        self.browser.open(self.folder / "notebook.html")
        self.assertEqual(self.browser.evaluate("said"), "✓ Clean run")
