"""Seeds for the fuzz targets: the programs of the tests and the manual, and what the tools make of them."""

import hashlib
import itertools
import re
import struct
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SECTION = re.compile(r"^-- (\S+) --\n(.*?)(?=^-- \S+ --$|^```|\Z)", re.M | re.S)
# The ELF header and the seal come before an image's tables.
TABLES_OFFSET = 128
# Of a checkpoint's header, and of its trailer.
FRAME_BYTES = 32
LONGEST_INPUT = 4096


def programs(ending: str) -> Iterator[bytes]:
    for folder in ("tests", "docs", "tutorial", "bench", "examples", "lib"):
        for path in sorted((ROOT / folder).rglob("*")):
            if path.suffix == ending:
                yield path.read_bytes()
            elif path.suffix in (".case", ".md"):
                sections = SECTION.findall(path.read_text("utf-8", "replace"))
                yield from (text.encode() for name, text in sections if name.endswith(ending))


def outputs(tool: Path, ending: str, *terms: str) -> Iterator[bytes]:
    """What the tool writes to the file `out`, for each program that it accepts."""
    for program in programs(ending):
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, f"in{ending}").write_bytes(program)
            done = subprocess.run([tool, f"source=in{ending}", *terms], cwd=scratch, capture_output=True)
            if done.returncode == 0:
                yield Path(scratch, "out").read_bytes()


def listings(tools: Path) -> Iterator[bytes]:
    yield from programs(".s")
    yield from outputs(tools / "carbide", ".w", "listing=out")


def images(tools: Path) -> Iterator[bytes]:
    for image in outputs(tools / "asm", ".s", "image=out"):
        yield from (image, image[TABLES_OFFSET:])


def without_frames(checkpoint: bytes) -> bytes:
    """The tables of its image, with an empty one for the attachments, and then its snapshot."""
    image = checkpoint[FRAME_BYTES:]
    (image_length,) = struct.unpack_from("<Q", checkpoint, len(checkpoint) - 24)
    (headers,) = struct.unpack_from("<Q", image, 40)
    (attachments,) = struct.unpack_from("<Q", image, headers + 5 * 64 + 24)
    return image[TABLES_OFFSET:attachments] + b"\0" + image[image_length:-FRAME_BYTES]


def checkpoints(tools: Path) -> Iterator[bytes]:
    """Each case that builds with no more terms, at a few of its cycles."""
    for case in sorted((ROOT / "tests" / "cases").rglob("*.case")):
        with tempfile.TemporaryDirectory() as scratch:
            for name, text in SECTION.findall(case.read_text("utf-8", "replace")):
                if "/" not in name:
                    Path(scratch, name).write_text(text, "utf-8")
            commands = [[f"{tools}/paint", "source=bench.paint", "image=image"]] + [
                [f"{tools}/simfabric", "elf=image", f"cycles={cycles}", f"checkpoint={cycles}.saved", *terms]
                for cycles, *terms in (["9"], ["30", "profile"], ["120"])]
            for command in commands:
                subprocess.run(command, cwd=scratch, capture_output=True)
            seeds = (without_frames(path.read_bytes()) for path in Path(scratch).glob("*.saved"))
            yield from (seed for seed in seeds if len(seed) <= LONGEST_INPUT)
    for path in (ROOT / "tests" / "checkpoint" / "version1").glob("*.saved"):
        yield without_frames(path.read_bytes())


SOURCES: dict[str, Callable[[Path], Iterator[bytes]]] = {
    "assembly": listings,
    "image": images,
    "checkpoint": checkpoints,
    "paint": lambda tools: programs(".paint"),
    "tungsten": lambda tools: programs(".w"),
    "interface": lambda tools: outputs(tools / "carbide", ".w", "rpc=out"),
    "lsp": lambda tools: itertools.chain(programs(".w"), programs(".paint")),
    "rows": lambda tools: programs(".rc"),
    "map": lambda tools: outputs(tools / "asm", ".s", "image=image", "map=out"),
}


def write_seeds(target: str, tools: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    kept = [path.read_bytes() for path in (HERE / "inputs" / target).iterdir()]
    for seed in kept + list(SOURCES[target](tools) if target in SOURCES else []):
        (folder / hashlib.sha256(seed).hexdigest()[:16]).write_bytes(seed)
