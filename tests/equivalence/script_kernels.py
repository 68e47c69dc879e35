"""Random kernels that follow a script, so that one compiled kernel can play many parts.

A script is a list of steps, each an action and two numbers, `n` and `m`. Every kernel has the plain actions,
each written in one of several ways; only some can write routes, or have handlers.
"""

import random
from dataclasses import dataclass

STEPS = 24  # in a script
STEP_WORDS = 3
PLAIN_COLORS = range(6)  # a relay joins color c to c ^ 1
HANDLER_COLOR, FILTER_COLOR = 6, 7
MOST_WAVELETS = 48  # in one step
BLOCK = 4  # wavelets in a round of a transfer that goes by rounds
THREADED = "[[uthread.enable(on)]] "

ROUNDS = f"∀r in [0, n / {BLOCK}) "
EACH, EACH_IN_BLOCK = "∀i in [0, n) ", f"∀i in [0, {BLOCK}) "
SENDS = [EACH + "OUT[] <- data[i];", EACH + "OUT[] <- real[i] * gain;", THREADED + EACH + "OUT[] <- data[i];",
         EACH + "{ hash <- hash * 31 + 7; OUT[] <- hash; }",
         ROUNDS + EACH_IN_BLOCK + "OUT[] <- data[i]; ∀i in [0, n & 3) OUT[] <- hash;",
         THREADED + EACH + "OUT[] <- sweep[];", EACH + "OUT[] <- sweep[] + data[47 - i];"]
RECEIVES = [EACH + "data[i] <- IN[];", EACH + "data[i] <+- IN[];", EACH + "real[i] <+- IN[] * gain;",
            THREADED + EACH + "data[i] <+- IN[];", EACH + "hash <- hash * 33 + (u32)IN[];",
            "real[1] <- ∑ i in [0, n) real[i] * IN[];",
            ROUNDS + EACH_IN_BLOCK + "data[i] <- IN[]; ∀i in [0, n & 3) data[9] <- IN[];",
            THREADED + EACH + "scatter[] <- IN[] + sweep[];"]
WORD_SENDS = [EACH + "OUT[] <- small[i];", THREADED + EACH + "OUT[] <- small[i] + 1;",
              EACH + "OUT[] <- small[small[i] & 31] + i;"]
WORD_RECEIVES = [EACH + "small[i] <+- IN[];", THREADED + EACH + "small[i] <- IN[];",
                 "∀i in [0, n / 2) small[i] <- (xp)IN[] - (xp)IN[]; if (n & 1) small[0] <- IN[];"]
FLIPS = ["OUT.flip;", "parallel { OUT.flip; ∀i in [0, 40) small[i] <+- 1; }"]
RELAYS = [EACH + "OUT[] <- IN[] + data[i];", THREADED + EACH + "OUT[] <- (u32)IN[];",
          EACH + "{ u32 value <- IN[]; if (value & 4) hash <+- value; OUT[] <- value ^ hash; }",
          "parallel { " + EACH + "queue[] <- IN[]; " + EACH + "OUT[] <- queue[]; }",
          ROUNDS + "{ " + EACH_IN_BLOCK + "data[i] <+- IN[]; " + EACH_IN_BLOCK + "OUT[] <- data[i]; }"]
EXCHANGES = ["parallel { " + EACH + "OUT[] <- sweep[]; " + EACH + "scatter[] <- IN[]; }",
             "parallel { " + EACH + "OUT[] <- real[i]; " + EACH + "data[i] <+- IN[]; }",
             "parallel { " + EACH + "data[i] <- IN[]; " + EACH + "OUT[] <- real[i]; "
             "∀i in [0, 96) small[i] <+- 3; }",
             "parallel { " + EACH + "hash <- hash * 5 + (u32)IN[]; " + EACH + "OUT[] <- data[i]; }"]
# The steady state of a stencil, whose timing repeats, or nearly does.
STENCILS = [
    ROUNDS + "{ parallel { " + EACH_IN_BLOCK + "OUT[] <- real[i]; " + EACH_IN_BLOCK + "data[i] <- IN[]; } " +
    work + " }"
    for work in (EACH_IN_BLOCK + "real[i] <+- real[i + 9] * gain;",
                 "if (data[0] & 2) real[0] <- real[0] * gain + 1.;", "∀i in [0, m) real[i] <+- gain;")
]
COMPUTATIONS = [
    EACH + "hash <- hash * 5 + 1;", "∀r in [0, n / 4) ∀i in [0, 40) real[i] <+- real[i + 4] * gain;",
    "∀r in [0, n / 4) ∀i in [0, 90) small[i + 1] <+- small[i];",
    EACH + "if (data[i] & 1) hash <+- data[i] / 3;",
    "parallel { " + EACH + "data[i] <+- 1; " + EACH + "hash <- hash * 3 + 1; }"
]
# Transfers of n times the most that another step moves.
FLOOD = f"∀r in [0, n) ∀i in [0, {MOST_WAVELETS}) "
FLOODS = {
    "flood": "OUT[] <- data[i];",
    "relay flood": "OUT[] <- IN[] + data[i];",
    "drain": "data[i] <+- OUT[];"
}
# Messages. A header comes from `n`, its low byte, and `m`: see header_numbers.
MOST_LETTERS = 4  # messages that wait to be posted
HEADER = "((u32)(x + (m >> 8) - 8) << 20 | (u32)(m & 0xff) << 8 | (u32)n)"
ADDRESS = f"letters[posted] <- {HEADER}; posted <+- 1 + (n & 63);"
POSTS = ["∀i in [0, posted) OUT[] <- letters[i]; ∀i in [0, n) sunk <+- OUT[];",
         "∀i in [0, posted) OUT[] <- letters[i]; ∀i in [0, n) hash <- hash * 33 + (u32)OUT[];"]
TRADE = ("∀r in [0, posted) { sunk <- letters[r]; parallel { OUT[] <- sunk; data[5] <- OUT[]; } "
         "hash <+- data[5]; }")
MISTAKES = {"overrun": "hash <+- data[n + 8];", "divide": "small[0] <- small[1] / n;",
            "stray": "loose.base <- n; hash <+- loose[0]; loose[0] <- hash;"}
ROUTING = {
    "write route": "routes[m] <- n;",
    "write positions": "positions[m][0] <- n;",
    "write last positions": "positions[m][1] <- 0xa000 | n;",
    "read route": "hash <- hash * 7 + routes[m] + positions[m][0] + positions[m][1];",
    "color input": "inputs[m][0] <- (inputs[m][0] & 0xffe0) | n;",
    "color output": "outputs[m] <- (outputs[m] & 0xfe0f) | (n << 4);",
    "after teardown": "torn_color <- m; torn_route <- n;",
}
# Nothing in the kernel's symbols shows that it will write a route.
HIDDEN_ROUTING = {"write route": "hidden.base <- 0x7c00 + m; hidden[0] <- n;"}

DECLARATIONS = f"""struct {{ xp passes; xp steps; xp ending; xp script[{STEPS}][{STEP_WORDS}]; }} orders;
xp small[96];
u16 clock[3] address(0x7b30);
u16 clock_control address(0x7b34);
u16 x address(0x7c46);
u16 y address(0x7c45);
u16 stamps[{STEPS + 4}][3], hidden[1];
u32 data[{MOST_WAVELETS}], hash, sunk, loose[1], letters[{64 * MOST_LETTERS}];
xp posted;
sp real[{MOST_WAVELETS}], gain = 0.75;
wv command;
xp command_words[2] address(&command);
iterator sweep = ∀a in [0, 3) ∀b in [0, 7) data[10 * a + b];
iterator scatter = ∀a in [0, 11) data[47 - 2 * a];
"""
ROUTING_DECLARATIONS = f"""u16 routes[24] address(0x7c00);
u16 positions[24][4] address(0x7c80);
u16 inputs[8][2] address(0x7bc0);
u16 outputs[8] address(0x7b80);
xp torn_color = 23, torn_route, teardowns;
#pragma teardown on
{{
  teardowns <+- 1;
  ∀w in [0, 3) stamps[{STEPS}][w] <- clock[w];
  routes[torn_color] <- torn_route;
}}
"""
DATA_HANDLERS = [
    "wavelet(u32 value) { hash <- hash * 9 + value + clock[0]; }", "wavelet(u32 value) { small[2] <+- 1; }",
    "wavelet(u32 value) { ∀i in [0, 12) data[i] <+- data[i + 12] * value; }"
]
NAMED_HANDLERS = f"""  mark() {{ ∀w in [0, 3) stamps[{STEPS + 1}][w] <- clock[w]; }}
  answer() {{ ∀i in [0, {BLOCK}) s{FILTER_COLOR}[] <- data[i]; }}
"""
MARK_TASK, ANSWER_TASK = 63, 62
# What a script's ending may leave running, by bit.
SINKS = {color: 1 << color for color in (0, 1, 2, FILTER_COLOR)}
ENDLESS_RELAY, ENDLESS_RELAY_INPUT = 1 << 4, 4

Action = tuple[str, int]  # with a color, or 0


@dataclass
class Kernel:
    name: str
    text: str
    actions: dict[Action, int]  # the number of each in a script
    queues: list[int]  # the color of each, in both directions
    serves: bool  # it has handlers
    filter_limit: int
    filter_maxpass: int


def header_numbers(sender: tuple[int, int], receiver: tuple[int, int], length: int) -> tuple[int, int]:
    """`n` and `m` for a header. Its x is relative, since an island may stand anywhere."""
    (x, y), (to_x, to_y) = sender, receiver
    return (to_y < y) << 7 | (to_y > y) << 6 | length, (to_x - x + 8) << 8 | to_y


def decision_tree(cases: list[str], first: int = 0) -> str:
    if len(cases) == 1:
        return cases[0]
    half = len(cases) // 2
    return (f"if (action < {first + half}) {{\n{decision_tree(cases[:half], first)}\n}} else {{\n"
            f"{decision_tree(cases[half:], first + half)}\n}}")


def halo(rng: random.Random, colors: list[int]) -> str:
    """Rounds of short messages, out on each color and in on its neighbour, as in a stencil's cell."""
    width = rng.choice([1, 1, 1, 2, BLOCK])
    loop, index = (f"∀i in [0, {width}) ", " + i") if width > 1 else ("", "")
    source = rng.choice(["hash", "hash", "5", f"data[20{index}]"])
    arms = [f"{loop}s{color}[] <- {source};" for color in colors]
    arms += [f"{loop}data[{BLOCK * color}{index}] <- s{color ^ 1}[];" for color in colors]
    if rng.random() < 0.3:
        rng.shuffle(arms)
    work = rng.choice(["", "if (hash & 8) real[0] <- real[0] * gain;", "hash <+- clock[0];"])
    return (f"∀r in [0, n / {width}) {{ parallel {{ {' '.join(arms)} }} "
            f"hash <+- data[{BLOCK * colors[0]}] + data[{BLOCK * colors[-1]}]; {work} }}")


def transfers(rng: random.Random, color: int, serves: bool) -> dict[str, str]:
    made = {"send": rng.choice(SENDS), "send words": rng.choice(WORD_SENDS),
            "control": "command_words[0] <- n; command_words[1] <- m; OUT[] <- control(command);"}
    if color != HANDLER_COLOR or not serves:
        made["receive"] = rng.choice(RECEIVES).replace("IN", "OUT")
    if color in PLAIN_COLORS:
        made |= {"receive words": rng.choice(WORD_RECEIVES).replace("IN", "OUT"),
                 "flip": rng.choice(FLIPS), "relay": rng.choice(RELAYS), "exchange": rng.choice(EXCHANGES),
                 "stencil": rng.choice([*STENCILS, halo(rng, [color]), halo(rng, [color])])}
    if color in (0, FILTER_COLOR):
        made |= {"header": f"OUT[] <- {HEADER};", "trade": TRADE + " posted <- 0;",
                 "post": f"parallel {{ {rng.choice(POSTS)} }} posted <- 0;"}
    if color < 2:
        made["halo"] = halo(rng, [color, color + 2])
        made |= {name: THREADED * (rng.random() < 0.2) + FLOOD + text for name, text in FLOODS.items()}
    return {
        name: text.replace("OUT", f"s{color}").replace("IN", f"s{color ^ 1}")
        for name, text in made.items()
    }


def random_kernel(rng: random.Random, name: str, routing: dict[str, str]) -> Kernel:
    serves, limit, queues = rng.random() < 0.5, rng.randint(1, 5), rng.sample(range(8), 8)
    maxpass = rng.randint(0, limit)
    cases = {(action, color): text
             for color in range(8) for action, text in transfers(rng, color, serves).items()}
    cases |= {(action, 0): text for action, text in (MISTAKES | routing).items()}
    cases |= {("compute", 0): rng.choice(COMPUTATIONS), ("address", 0): ADDRESS}
    stamp = rng.choice(["∀w in [0, 3) stamps[step][w] <- clock[w];", "stamps[step][0] <- clock[0];", ""])
    lines = [
        f"u32 socket {', '.join(f's{color}' for color in queues)};",
        f"filter sieve[counter] = {{.limit={limit}, .maxpass={maxpass}, .tick=wavelet,",
        f"                         .socket=s{FILTER_COLOR}}};", DECLARATIONS,
        f"u32 store[{rng.randint(1, 9)}];", "u32 fifo queue = {.mem=store};",
        ROUTING_DECLARATIONS if routing is ROUTING else "",
        f"clock[0] <- {rng.choice([0, 0xff00])}; clock[1] <- 0xffff; clock_control <- 4;",
        f"∀i in [0, {MOST_WAVELETS}) data[i] <- x * 16 + y;", f"∀i in [0, {MOST_WAVELETS}) real[i] <- y;",
        f"∀i in [0, {64 * MOST_LETTERS}) letters[i] <- x * 32 + y;",
        "data[1] <+- 5; data[6] <+- 2; small[0] <- x; real[2] <- x;",
        f"forever dispatch(s{HANDLER_COLOR}) {{\n  {rng.choice(DATA_HANDLERS)}\n{NAMED_HANDLERS}}}" * serves,
        "∀pass in [0, orders.passes) ∀step in [0, orders.steps) {",
        "xp action <- orders.script[step][0];",
        "xp n <- orders.script[step][1], m <- orders.script[step][2];",
        decision_tree(list(cases.values())), stamp, "}",
        *(f"if (orders.ending & {bit}) ∀i in [0, ∞) sunk <+- s{color}[];"
          for color, bit in SINKS.items()),
        f"if (orders.ending & {ENDLESS_RELAY})",
        f"  ∀i in [0, ∞) s{ENDLESS_RELAY_INPUT ^ 1}[] <- s{ENDLESS_RELAY_INPUT}[];"
    ]
    actions = {action: number for number, action in enumerate(cases)}
    return Kernel(name, "\n".join(lines) + "\n", actions, queues, serves, limit, maxpass)


def random_kernels(rng: random.Random, reroutes: bool) -> list[Kernel]:
    routings: list[dict[str, str]] = [{}, {}, {}]
    if reroutes:
        routings[1:] = [HIDDEN_ROUTING if rng.random() < 0.2 else {}, ROUTING]
    return [random_kernel(rng, f"kernel{number}", routing) for number, routing in enumerate(routings)]
