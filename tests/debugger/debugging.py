"""What the debugger's tests share: a few programs, and a way to run a script of commands."""

import re
import shlex

from harness import ToolTest

# Line numbers are in the tests' commands.
SUMS = """\
struct Pair { xp count; sp mean; };
sp table[row=3][col=4];
struct Pair pair;
sp total;

function row_sum(sp values[], xp n) -> sp {
  sp sum <- 0.;
  ∀k in [0, n) {
    sp value <- values[k];
    sum <- sum + value;
  }
  return sum;
}

main {
  ∀i in [0, 3) ∀j in [0, 4) table[i][j] <- 10 * i + j;
  ∀i in [0, 3) {
    sp part <- row_sum(table[i], 4);
    total <- total + part;
    print("row {}", i);
  }
  pair.count <- 12;
  pair.mean <- total / 12.;
}
"""

SENDER = """\
xp param N;
socket tx, rx;
xp back;
∀i in [0, N) {
  tx[] <- add(i + 1);
  back <- rx[];
}
"""

RECEIVER = """\
socket rx, tx;
xp sum;
forever dispatch(rx) {
  add(xp amount) {
    sum <- sum + amount;
    if (sum < 10) tx[] <- sum;
  }
}
"""

SWAP = """\
xp param FIRST;
socket tx, rx;
xp mine[n=40], theirs[n=40];
∀i in [0, 40) mine[i] <- FIRST + i;
parallel {
  ∀i in [0, 40) {
    xp word <- mine[i];
    tx[] <- word;
  }
  ∀j in [0, 40) theirs[j] <- rx[];
}
mine[0] <- -1;
"""

DOUBLER = """\
xp socket rx, tx;
xp seen;
forever {
  xp word <- rx[];
  seen <+- 1;
  tx[] <- 2 * word;
}
"""

ONE_TILE = "name(code(tile() 'k []) 'one)"
BETWEEN_PORTS = """\
let a = color(2) let b = color(3)
let t = code(tile() 'k [rx:a tx:b])
t : paint(a [L>C]) t : paint(b [C>R])
name(t 'one)
"""


def two_tiles(west: str, east: str) -> str:
    """Each is a kernel's name and any more bindings, as in `'swap [FIRST:1`."""
    return f"""\
let e = color(1) let w = color(2)
let a = code(tile() {west} tx:e rx:w]) a : paint(e [C>R]) a : paint(w [R>C])
let b = code(tile() {east} tx:w rx:e]) b : paint(w [C>L]) b : paint(e [L>C])
hstack(name(a 'west) name(b 'east))
"""


class DebuggerTest(ToolTest):
    def build(self, layout: str, *terms: str, **kernels: str) -> None:
        self.write("bench.paint", layout)
        for name, text in kernels.items():
            self.write(f"{name}.w", text)
        self.tool("paint", "source=bench.paint", "image=b.elf", *terms)

    def build_calls(self, count: int, *terms: str) -> None:
        """The fourth call gets no reply."""
        self.build(two_tiles(f"'sender [N:{count}", "'receiver ["), *terms, sender=SENDER, receiver=RECEIVER)

    def build_swap(self) -> None:
        self.build(two_tiles("'swap [FIRST:100", "'swap [FIRST:200"), "debug", swap=SWAP)

    def fabdb(self, commands: str | bytes, *terms: str, status: int = 0) -> str:
        """All that fabdb says. In a text, `;` ends a command too."""
        self.write("commands", commands.replace(";", "\n") if isinstance(commands, str) else commands)
        start = [] if any(term.startswith(("elf=", "resume=")) for term in terms) else ["elf=b.elf"]
        return self.tool("sh", "-c", f"exec fabdb {shlex.join([*start, *terms])} <commands 2>&1",
                         status=status).out


def values(said: str) -> list[str]:
    """What each `print` has shown."""
    return re.findall(r"^\$\d+ = (.*)", said, re.M)


def places(said: str) -> list[str]:
    """Each stop after the first, as `FUNCTION LINE`."""
    stops = re.findall(r"tile \(.*\), (\S+) at \S+:(\d+)$", said, re.M)
    return [f"{name} {line}" for name, line in stops[1:]]


def cycles(said: str) -> list[int]:
    """That of each stop after the first."""
    return [int(cycle) for cycle in re.findall(r"cycle (\d+), tile", said)][1:]
