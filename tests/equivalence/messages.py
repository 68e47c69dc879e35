"""Episodes of header-routed messages. Each does nothing on an island that routes no bank."""

from collections import Counter

from island import BANK_COLORS, BANK_STRIDE, Core, Island, Tile, tree_routes
from script_kernels import FILTER_COLOR, MOST_LETTERS, MOST_WAVELETS, STEPS, header_numbers


def add_banks(island: Island) -> None:
    """Over all of its rows, or all but the first. Sockets have the colors of banks 0 and 1."""
    for bank in island.rng.choice([[0], [0], [1], [0, 1]]):
        tiles = island.tiles[island.width * island.rng.choice([0, 0, 1]):]
        island.banks[bank] = tiles
        island.routes |= {(tile, BANK_STRIDE * bank + color): None
                          for tile in tiles for color in range(BANK_COLORS)}


def members(island: Island, most: int) -> tuple[int, list[Tile]]:
    """A bank's color, and some cores on it that have room in their scripts."""
    if not island.banks:
        return 0, []
    bank, tiles = island.rng.choice(list(island.banks.items()))
    cores = [tile for tile in tiles if tile in island.cores and len(island.cores[tile].script) < STEPS - 8]
    return BANK_STRIDE * bank, island.rng.sample(cores, min(most, len(cores)))


def passed(core: Core, color: int, wavelets: int) -> int:
    """How many of them get through the filter, if it starts afresh."""
    limit, maxpass = core.kernel.filter_limit, core.kernel.filter_maxpass
    return sum(color != FILTER_COLOR or n % (limit + 1) <= maxpass for n in range(wavelets))


def converge(island: Island, start: Tile, hue: int) -> None:
    """Several cores each send one message to the same one: a header, and then a payload in some way."""
    color, tiles = members(island, 6)
    total = 0
    for tile in tiles[1:]:
        core, length = island.cores[tile], island.rng.choice([1, 2, 7, 20, MOST_WAVELETS])
        has_control = length > 1 and island.rng.random() < 0.1
        core.do("header", color, *header_numbers(tile, tiles[0], length))
        if has_control:
            core.do("control", color, island.rng.getrandbits(16), island.rng.getrandbits(14))
        count = length - has_control
        core.do(*island.rng.choice([("send", color, count)] * 3 + [("send words", color, 2 * count - 1)]))
        total += 1 + count
    left = passed(island.cores[tiles[0]], color, total) if total else 0
    for first in range(0, left, MOST_WAVELETS):
        island.cores[tiles[0]].do("receive", color, min(MOST_WAVELETS, left - first))


def all_to_all(island: Island, start: Tile, hue: int) -> None:
    """Each core sends several messages by one statement, to itself too, and receives meanwhile."""
    color, tiles = members(island, 12)
    coming = Counter[Tile]()
    for tile in tiles:
        for target in island.rng.choices(tiles, k=island.rng.randint(0, MOST_LETTERS)):
            length = island.rng.choice([1, 1, 3, 9, 63])
            island.cores[tile].do("address", 0, *header_numbers(tile, target, length))
            coming[target] += 1 + length
    for tile in tiles:
        island.cores[tile].do("post", color, passed(island.cores[tile], color, coming[tile]))


def pass_round(island: Island, start: Tile, hue: int) -> None:
    """Each core sends to the next, a wavelet at a time, as it receives from the one before."""
    color, tiles = members(island, 5)
    lengths = [island.rng.randint(1, 6) for _ in range(island.rng.randint(1, MOST_LETTERS))]
    for tile, target in zip(tiles, [*tiles[1:], *tiles[:1]]) if color != FILTER_COLOR else ():
        for length in lengths:
            island.cores[tile].do("address", 0, *header_numbers(tile, target, length))
        island.cores[tile].do("trade", color)


def bring_in(island: Island, start: Tile, hue: int) -> None:
    """A painted route leads into the bank. No core checks its headers, and some have no way on."""
    color, tiles = members(island, 1)
    outside = [tile for tile in island.cores if (tile, color) not in island.routes]
    if not tiles or not outside or len(island.cores[sender := outside[0]].script) >= STEPS - 2:
        return
    island.paint(color, {sender: tree_routes([[sender, (sender[0], 1)]])[sender]})
    length = island.rng.randint(0, 9)
    island.cores[sender].do("header", color, *header_numbers(sender, tiles[0], length))
    island.cores[sender].do("send", color, island.rng.choice([length, length, 2]))
    island.cores[tiles[0]].do("receive", color, 1 + length)


def leave_unfinished(island: Island, start: Tile, hue: int) -> None:
    """One message is a wavelet short, and may hold up another."""
    color, tiles = members(island, 3)
    for missing, tile in zip((1, 0), tiles[1:]):
        island.cores[tile].do("header", color, *header_numbers(tile, tiles[0], 4))
        island.cores[tile].do("send", color, 4 - missing)
        island.cores[tiles[0]].do("receive", color, 5)


def send_bad_header(island: Island) -> None:
    """In the middle of what one statement sends."""
    color, tiles = members(island, 1)
    for tile in tiles:
        good, place = header_numbers(tile, tile, 5)
        bad = island.rng.choice([(0, place), (good | 0x40, place), header_numbers(tile, (tile[0], 99), 5)])
        for numbers in (good, place), bad, (good, place):
            island.cores[tile].do("address", 0, *numbers)
        island.cores[tile].do(island.rng.choice(["post", "trade"]), color, 6)
