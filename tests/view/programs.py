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

# Four tiles, each of which waits for the one before it.
SQUARE = {
    "bench.paint": """let a = color()  let b = color()  let c = color()  let d = color()
union(paint(paint(code(tile(0 0) 'k [tx:a rx:d]) a [C>R]) d [U>C])
      paint(paint(code(tile(1 0) 'k [tx:b rx:a]) b [C>U]) a [L>C])
      paint(paint(code(tile(1 1) 'k [tx:c rx:b]) c [C>L]) b [D>C])
      paint(paint(code(tile(0 1) 'k [tx:d rx:c]) d [C>D]) c [R>C]))
""",
    "k.w": DEADLOCK["ping.w"],
}

# The receiver has a scalar loop of several lines, and then a handler that runs twice, with a pause.
TWO_TASKS = PAIR | {
    "src.w": """sp socket tx;
xp turns;
tx[] <- 1.;
while (turns < 60) turns <+- 1;
tx[] <- 2.;
""",
    "dst.w": """socket rx;
xp odd = 3, mixed, calls, turns = 5;
sp total;

∀i in [0, turns) {
  odd <- odd * odd + i;
  if (odd > 9) mixed <- mixed ^ odd;
}
forever dispatch(rx) {
  wavelet(sp v) {
    total <+- v;
    calls <+- 1;
  }
}
""",
}

VALUES = {
    "bench.paint": "code(tile() 'k)\n",
    "k.w": """sp floats[7] = {16777215., 0.1, 1.0000001, -0., 1e-45, 3.4028235e38, 0.333333343};
xp grid[2][3], cube[2][2][2];
∀r in [0, 2) ∀c in [0, 3) grid[r][c] <- 10 * r + c;
cube[1][0][1] <- 7;
struct body { xp tag; sp place[2]; struct { hp mass; i32 id; } about; } bodies[3], first;
union { sp whole; u16 halves[2]; } bits;
∀i in [0, 3) bodies[i].place[1] <- (sp)i + 0.5;
bodies[2].tag <- -4;
bodies[2].about.mass <- 0.25;
bodies[2].about.id <- -70000;
first <- bodies[2];
bits.whole <- 1.;
""",
}

# The tiles differ only in their last elements, and together have more than a page holds.
LARGE_ARRAYS = {
    "bench.paint": "code(rect(0 0 20 10) 'k)\n",
    "k.w": "import registers;\nsp x[10000];\nx[9998] <- tile_x();\nx[9999] <- 16777215.;\n",
}

# A project whose run is clean, and whose check fails.
CHECKED = {
    "Makefile": """include $(FLUTEMK)
include $(TESTMK)
PAINTVARS = N
test: bench-sim.core
\tmiget image=$< symbol=k.total data=got.txt
\techo 5 5 > want.txt
\tfcmp a=got.txt b=want.txt aformat=sp bformat=sp
""",
    "test.rc": """wrong N=2 NOTE="<i>it's</i>"\nother N=2\n""",
    "bench.paint": "code(rect(0 0 2 1) 'k [N:N])\n",
    "k.w": """import registers;
xp param N;
sp total;
∀i in [0, N) {
  total <+- (sp)(tile_x() + i);
  print("<b>total</b> is {}", total);
}
""",
}


def write_files(folder: Path, files: dict[str, str]) -> None:
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


def row_page(project: Path, label: str, *variables: str) -> Path:
    run("make", "view", f"TEST={label}", *variables, cwd=project)
    return project / f"test-{label}" / "report.html"


def simulate(folder: Path, files: dict[str, str], *terms: str) -> None:
    """Leaves bench.elf, bench.core, profile.json and trace.json in the folder."""
    write_files(folder, files)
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
