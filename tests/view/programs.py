"""Small programs for fabview's tests, and the way from one to its page."""

from pathlib import Path

from harness import run

STALLING = {
    "bench.paint": "code(tile() 'k)\n",
    "k.w": """sp a[8] bank(0), b[8] bank(0), c[8] bank(2), s, t;
∀i in [0, 8) c[i] <- a[i] + b[i];
∀i in [0, 8) a[i] <- c[i] + b[i];
s <- s * t * t;
""",
}
PAIR = {
    "bench.paint": """let link = color(5)
hstack(paint(code(tile() 'src [tx:link]) link [C>R]) paint(code(tile() 'dst [rx:link]) link [L>C]))
""",
    "src.w": """sp socket tx; // </script><script>document.title = "taken"</script><!-- <b>&amp;
sp x[3] = {1.5, -2.0, 4.0};
hp half[2] = {0.25, -3.0};
xp small = -7;
∀i in [0, 3) tx[] <- x[i];
""",
    "dst.w": """sp socket rx;
sp total, y[40];
∀i in [0, 3) total <+- rx[];
∀i in [0, 40) y[i] <- y[i] * total;
""",
}

DEADLOCK = {
    "bench.paint": """let east = color(5)
let west = color(6)
let a = paint(paint(code(tile() 'ping [tx:east rx:west]) east [C>R]) west [R>C])
let b = paint(paint(code(tile() 'pong [tx:west rx:east]) east [L>C]) west [C>L])
hstack(a b)
""",
    "ping.w": "sp socket tx, rx;\nsp x[99];\n∀i in [0, 99) tx[] <- x[i];\n∀i in [0, 99) x[i] <- rx[];\n",
    "pong.w": "sp socket tx, rx;\nsp x[99];\n\n∀i in [0, 99) tx[] <- x[i];\n∀i in [0, 99) x[i] <- rx[];\n",
}

# Every tile has its own value and its own cycles, and writes a route that its image lacks.
GRID = {
    "bench.paint": "code(rect(0 0 90 70) 'k)\n",
    "k.w": """import registers;
xp place, turns;
place <- 100 * tile_x() + tile_y();
while (turns < tile_x()) turns <+- 1;
set_route(7, FROM_C | TO_C);
""",
}

# The corner (0, 0) sends one message to the opposite one.
MAILED = {
    "bench.paint": """let net = bank(1)
union(mp(rect(0 0 2 2) net) code(tile(0 0) 'give [tx:color(net)]) code(tile(1 1) 'take [rx:color(net)]))
""",
    "give.w": "import messages;\nu32 socket tx;\ntx[] <- message_header(1, 1, 2);\n∀i in [0, 2) tx[] <- 5;\n",
    "take.w": "u32 socket rx;\nu32 got[3];\n∀i in [0, 3) got[i] <- rx[];\n",
}

# Each row adds what a feed gives to what comes round a wire, and sends the sums to a drain.
HOSTED = """let given = color(2)  let out = color(3)  let back = color(5)  let sums = color(6)
let kernels = code(rect(0 0 1 {rows}) 'k [x:given tx:out rx:back y:sums])
union(paint(paint(paint(paint(kernels given [L>C]) out [C>R]) back [L>C]) sums [C>R])
      paint(paint(rect(1 0 2 {rows}) out [L>R]) sums [L>R]))
"""
HOSTED_KERNEL = """sp socket x, tx, rx, y;
sp v;
∀i in [0, 2) { tx[] <- v; v <- rx[]; }
∀i in [0, 3) v <+- x[];
y[] <- v;
"""


# As long as a fabric can be, and far from (0, 0).
LONG = {
    "bench.paint": "union(code(paint(tile(1 20000) color(2) [C>L]) 'k [tx:color(2)]) tile(32767 20001))\n",
    "k.w": "socket tx;\ntx[] <- 1:i32;\n",
}


def simulate(folder: Path, files: dict[str, str], *terms: str) -> None:
    """Leaves bench.elf, bench.core, profile.json and trace.json in the folder."""
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    run("paint", "source=bench.paint", "image=bench.elf", "map=bench.map", *{"vendor"} & set(terms),
        cwd=folder)
    run("simfabric", "elf=bench.elf", "core=bench.core", "profile=profile.json", "trace=trace.json", *terms,
        cwd=folder, status=None)


def page_of(folder: Path, files: dict[str, str], *terms: str) -> Path:
    simulate(folder, files, *terms)
    run("fabview", "core=bench.core", "profile=profile.json", "trace=trace.json", "out=report.html",
        cwd=folder)
    return folder / "report.html"


def hosted_page(folder: Path, rows: int, values: int) -> Path:
    """Every row has a wire, a feed of that many values and a drain."""
    files = {"bench.paint": HOSTED.format(rows=rows), "k.w": HOSTED_KERNEL, "x.txt": "1 " * values}
    feeds = [f"feed=L{row}/2:x.txt:sp" for row in range(rows)]
    drains = [f"drain=R{row}/6:{row}.bin" for row in range(rows)]
    return page_of(folder, files, "wire=R/3:L/5:7", *feeds, *drains)
