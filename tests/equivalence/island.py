"""One seed's part of a fabric: a strip of tiles, each with its routes and perhaps a kernel and a script."""

import random
from collections import deque
from dataclasses import dataclass, field

from script_kernels import STEPS, Kernel

Tile = tuple[int, int]
MOVES = {"L": (-1, 0), "R": (1, 0), "U": (0, 1), "D": (0, -1)}
PORTS = "LRUDC"  # in the order of the route registers
PARTNER = 12  # color c's partner is c + PARTNER
BANK_STRIDE, BANK_COLORS = 7, 5


@dataclass
class Position:
    input: str
    outputs: str
    swaps: bool = False

    def __str__(self) -> str:
        return f"{self.input}{'X' if self.swaps else '>'}{self.outputs}"

    def register(self) -> int:
        return PORTS.index(self.input) << 5 | sum(1 << PORTS.index(port) for port in self.outputs)


@dataclass
class Core:
    kernel: Kernel
    script: list[tuple[int, int, int]] = field(default_factory=list)
    ending: int = 0

    def can(self, action: str, color: int = 0) -> bool:
        return (action, color) in self.kernel.actions

    def do(self, action: str, color: int = 0, n: int = 0, m: int = 0) -> None:
        if len(self.script) < STEPS:
            self.script.append((self.kernel.actions[action, color], n, m))


@dataclass
class Port:
    """A feed, a drain or a wire. Each end is the tile just beyond the top or the bottom edge, and a color."""
    exit: tuple[Tile, int] | None = None
    entry: tuple[Tile, int] | None = None
    words: int = 0  # of a feed
    cycles: int = 0  # of a wire

    def names(self, left: int) -> str:
        """As in simfabric's terms, with the island's first column at x = `left`."""
        ends = filter(None, (self.exit, self.entry))
        return ":".join(f"{'D' if y < 0 else 'U'}{left + x}/{color}" for (x, y), color in ends)


def port_toward(tile: Tile, neighbour: Tile) -> str:
    return next(port for port, (dx, dy) in MOVES.items() if (tile[0] + dx, tile[1] + dy) == neighbour)


def tree_routes(paths: list[list[Tile]]) -> dict[Tile, Position]:
    """For paths that all start at one core, and each end at another."""
    routes: dict[Tile, Position] = {}
    for path in paths:
        for step, tile in enumerate(path):
            route = routes.setdefault(tile, Position(port_toward(tile, path[step - 1]) if step else "C", ""))
            output = port_toward(tile, path[step + 1]) if step + 1 < len(path) else "C"
            route.outputs += output * (output not in route.outputs)
    return routes


class Island:
    def __init__(self, rng: random.Random, kernels: list[Kernel], height: int) -> None:
        self.rng, self.width, self.height = rng, rng.randint(1, 4), height
        self.tiles = [(x, y) for y in range(height) for x in range(self.width)]
        crowding, choices = rng.choice([0.3, 0.6, 1.0]), rng.choice([kernels, kernels, [rng.choice(kernels)]])
        ends = self.tiles[0], self.tiles[-1]
        self.cores = {tile: Core(rng.choice(choices)) for tile in self.tiles
                      if tile in ends or rng.random() < crowding}
        self.routes: dict[tuple[Tile, int], str | None] = {}  # None is kept for a core to write
        self.ports: list[Port] = []
        self.banks: dict[int, list[Tile]] = {}  # the tiles that route each

    def reach(self, start: Tile, *colors: int) -> dict[Tile, list[Tile]]:
        """A path to each tile that can be reached over tiles where these colors are free."""
        free = {tile for tile in self.tiles if all((tile, color) not in self.routes for color in colors)}
        paths, frontier = {start: [start]}, deque([start] * (start in free))
        while frontier:
            tile = frontier.pop() if self.rng.random() < 0.3 else frontier.popleft()
            for dx, dy in self.rng.sample(list(MOVES.values()), 4):
                if (neighbour := (tile[0] + dx, tile[1] + dy)) in free and neighbour not in paths:
                    paths[neighbour] = [*paths[tile], neighbour]
                    frontier.append(neighbour)
        return paths

    def paths_to_cores(self, start: Tile, count: int, *colors: int) -> list[list[Tile]]:
        paths = [
            path for tile, path in self.reach(start, *colors).items() if tile in self.cores and tile != start
        ]
        return self.rng.sample(paths, min(count, len(paths)))

    def path_outside(self, start: Tile, color: int) -> list[Tile] | None:
        """From a tile to one beyond the top or the bottom edge."""
        ends = [path for (_, y), path in self.reach(start, color).items() if y in (0, self.height - 1)]
        if not ends or (start, color) in self.routes:
            return None
        path = self.rng.choice(ends)
        x, y = path[-1]
        return [*path, (x, -1 if y == 0 else self.height)]

    def paint(self, color: int, routes: dict[Tile, Position]) -> None:
        self.routes |= {(tile, color): str(route) for tile, route in routes.items() if tile in self.tiles}

    def paint_text(self, left: int) -> list[str]:
        """A Paint expression for each tile, with the island's first column at x = `left`."""
        texts = {(x, y): f"tile({left + x} {y})" for x, y in self.tiles}
        for tile, core in self.cores.items():
            texts[tile] = f"name(code({texts[tile]} '{core.kernel.name} sockets) 'pe)"
        for (tile, color), route in self.routes.items():
            if route and "X" in route:
                texts[tile] = f"colorpair({texts[tile]} c{color % PARTNER} c{color % PARTNER + PARTNER})"
            if route:
                texts[tile] = f"paint({texts[tile]} c{color} [{route}])"
        for bank, tiles in self.banks.items():
            texts |= {tile: f"mp({texts[tile]} bank({bank}))" for tile in tiles}
        return list(texts.values())
