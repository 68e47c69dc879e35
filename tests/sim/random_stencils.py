"""Seeded grids whose PEs all multicast, for the shortcuts that need steady traffic.

A *stencil* writes its routes at run time, and its colors compete for links. In *rows*, painted routes
fork and never meet. Now and then a PE breaks step, so that the engine must leave a shortcut in the middle of
a period.
"""

import random

ROUTES = """import registers;
function join(xp hears) {{
  xp x <- tile_x(), y <- tile_y();
  xp sideways <- (x > 0 ? TO_L : 0) | (x <= {width} ? TO_R : 0);
  xp upright <- (y > 0 ? TO_D : 0) | (y <= {height} ? TO_U : 0);
  ∀j in [0, 9) {{
    xp dx <- j % 3 - 1, dy <- j / 3 - 1, position <- FROM_C | sideways | upright;
    xp color <- (x + dx + 3) % 3 + 3 * ((y + dy + 3) % 3), taken <- {heard} >> j & 1 ? hears : 0;
    if (dy != 0) position <- (dy < 0 ? FROM_D : FROM_U) | taken | sideways;
    if (dx != 0) position <- (dx < 0 ? FROM_L : FROM_R) | taken;
    if (j == 4) set_output_color(0, color);
    else if (taken) set_input_color(j < 4 ? j : j - 1, color);
    hues[j] <- color;
    positions[j] <- position;
  }}
  ∀j in [0, 9) set_route(hues[j], positions[j]);
}}
"""
HEADING = "xp hues[9], positions[9];\nu16 state, turns;\n"


def now_and_then(draw: random.Random, statement: str) -> str:
    mask = draw.choice([0xc000, 0xf000, 0xfc00])
    return f"state <- state * 25173 + 13849; if ((state & {mask}) == 0) {{ {statement} }}"


def dawdle(draw: random.Random) -> str:
    turns = f"turns <- state & {draw.choice([1, 7, 63])}; while (turns != 0) turns -= 1;"
    return draw.choice(["", now_and_then(draw, turns)])


def receive(draw: random.Random, socket: str) -> str:
    return draw.choice([f"∀k total <+- {socket}[] * u[k];", f"∀k total <+- u[z + k] * {socket}[];",
                        f"∀k u[z + k] <+- {socket}[] * 0x1p-5;", f"∀k kept[k] <- {socket}[];",
                        f"∀k kept[k] <- {socket}[] + kept[k];", f"∀k total <+- {socket}[] * next[];"])


def stencil(draw: random.Random) -> dict[str, str]:
    width, height = draw.choice([(1, 2), (3, 3), (4, 6), (20, 14)])
    heard = sorted(draw.sample([0, 1, 2, 3, 5, 6, 7, 8], draw.choice([1, 4, 8, 8])))
    length, depth, steps = draw.choice([1, 2, 3, 3, 4, 7]), draw.randint(8, 24), draw.randint(1, 3)
    routes = HEADING + ROUTES.format(width=width, height=height, heard=sum(1 << j for j in heard))
    kind = draw.random()
    lines = [receive(random.Random(kind if kind < 0.5 else draw.random()), f"from{j}") for j in heard]
    draw.shuffle(lines)
    for _ in range(draw.choice([0, 0, 1, 2])):
        rewrite = f"set_route(hues[{heard[0]}], positions[{heard[0]}]);"
        lines.insert(draw.randint(0, len(lines)), draw.choice([dawdle(draw), now_and_then(draw, rewrite)]))
    sockets = ", ".join(f"from{j} [[id={j - (j > 4)}]]" for j in heard)
    cell = f"""{routes} sp socket tx; sp socket {sockets};
        sp u[n={depth + length}], kept[n={length}], weights[{8 * depth * length}];
        let k in [0, {length});
        main {{
          state <- tile_x() * 251 + tile_y() * 7919;
          ∀i in [0, {depth + length}) u[i] <- (sp)(state + i & 63) * 0x1p-8;
          ∀i in [0, {8 * depth * length}) weights[i] <- (sp)(i & 7) * 0x1p-6;
          join(TO_C);
          ∀t in [0, {steps}) {{
            iterator next <- ∀i in [0, {8 * depth * length}) weights[i];
            ∀z in [0, {depth}) {{
              ∀k tx[] <- u[z + k];
              sp total <- 0x1p-3;
              {" ".join(lines)}
              u[z] <- total;
            }}
          }}
        }}"""
    wall = f"""{routes} sp socket tx;
        join(0);
        state <- tile_x() * 251 + tile_y() * 7919;
        ∀t in [0, {steps * depth - (draw.random() < 0.1)}) {{
          ∀i in [0, {length}) tx[] <- 0x1p-4;
          {dawdle(draw)}
        }}"""
    walls = [(0, 0, width + 2, 1), (0, height + 1, width + 2, 1), (0, 1, 1, height),
             (width + 1, 1, 1, height)]
    colors = " ".join(f"from{j}:color({10 + j})" for j in heard)
    layout = [f"union(code(rect(1 1 {width} {height}) 'cell [tx:color(9) {colors}])",
              *(f"code(rect({' '.join(map(str, wall))}) 'wall [tx:color(9)])" for wall in walls), ")"]
    return {"bench.paint": "\n".join(layout), "cell.w": cell, "wall.w": wall}


def rows(draw: random.Random) -> dict[str, str]:
    """One source feeds a column, each tile of which feeds its row."""
    width, height, count = draw.randint(2, 6), draw.randint(2, 5), draw.randint(20, 300)
    layout = f"""let c = color()
        union(paint(code(tile(0 0) 'source [tx:c]) c [C>U])
              paint(code(rect(0 1 1 {height}) 'cell [rx:c]) c [D>CRU|U])
              paint(code(rect(1 1 {width} {height}) 'cell [rx:c]) c [L>CR|R]))"""
    source = f"""u16 state, turns; socket tx;
        ∀t in [0, {count}) {{ tx[] <- wavelet((sp)t, t & 7); {dawdle(draw)} }}"""
    cell = f"""import registers;
        u16 state, turns; sp u[n=12], y[n=4]; socket rx;
        state <- tile_x() * 251 + tile_y() * 7919;
        forever dispatch(rx) {{
          wavelet(sp x, xp i) {{ ∀j in [0, 4) y[j] <+- u[i + j] * x; u[i] <- x; {dawdle(draw)} }}
        }}"""
    return {"bench.paint": layout, "source.w": source, "cell.w": cell}


def random_grid(seed: int) -> dict[str, str]:
    return (rows if seed % 6 == 5 else stencil)(random.Random(f"grid {seed}"))
