"""Small programs for fabview's tests, and the way from one to its page."""

from pathlib import Path

from harness import run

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


def simulate(folder: Path, files: dict[str, str], *terms: str) -> None:
    """Leaves bench.elf, bench.core, profile.json and trace.json in the folder."""
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    run("paint", "source=bench.paint", "image=bench.elf", "map=bench.map", cwd=folder)
    run("simfabric", "elf=bench.elf", "core=bench.core", "profile=profile.json", "trace=trace.json", *terms,
        cwd=folder, status=None)


def page_of(folder: Path, files: dict[str, str], *terms: str) -> Path:
    simulate(folder, files, *terms)
    run("fabview", "core=bench.core", "profile=profile.json", "trace=trace.json", "out=report.html",
        cwd=folder)
    return folder / "report.html"
