"""What a run left."""

from __future__ import annotations

import html
import json
import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from . import tools
from .image import Image

STOP_LINE = re.compile(r"^simfabric stopped: (.+) after (\d+) cycles$", re.M)


class Result(Image):
    """Memory at the end of a run, by symbol, with its `cycles`, its `log`, and why it `stopped`.

    A run is a pure function of its image, so a profile or a trace repeats it when first asked for.
    """

    def __init__(self, image: Path, terms: Sequence[str], strict: bool) -> None:
        super().__init__()
        self._terms = [f"elf={self._adopt(image, 'start')}", *terms]
        said = tools.run("simfabric", *self._terms, f"core={self.path}", *["strict"] * strict)
        stop = STOP_LINE.search(said.output)
        if not stop or not self.path.exists():
            raise said.failure()
        self.log = said.output + "".join(f"{item}\n" for item in said.diagnostics)
        self.stopped, self.cycles = stop[1], int(stop[2])
        self.ok = said.status == 0

    def _observe(self, term: str, output: Path, *more: str) -> Path:
        said = tools.run("simfabric", *self._terms, f"core={os.devnull}", f"{term}={output}", *more)
        if not output.exists() or (said.status and not STOP_LINE.search(said.output)):
            raise said.failure()
        return output

    @cached_property
    def _profile_file(self) -> Path:
        return self._observe("profile", self._folder / "profile.json")

    @cached_property
    def profile(self) -> dict[str, Any]:
        """What `simfabric profile=` writes."""
        return dict(json.loads(self._profile_file.read_text(encoding="utf-8")))

    def trace(self, path: str | os.PathLike[str], **terms: object) -> Path:
        """Write a trace for Perfetto. `terms` are simfabric's, to choose the tiles and cycles."""
        return self._observe("trace", Path(path), *(f"{key}={value}" for key, value in terms.items()))

    def report(self, path: str | os.PathLike[str] = "report.html", trace: bool = False) -> Path:
        """Write the report as one page. With `trace`, it has the time slider."""
        terms = [f"core={self.path}", f"profile={self._profile_file}", f"out={Path(path)}"]
        if trace:
            terms.append(f"trace={self.trace(self._folder / 'trace.json')}")
        tools.run("fabview", *terms).check()
        return Path(path)

    def __repr__(self) -> str:
        return f"<Result: {self.stopped} after {self.cycles} cycles>"

    def _repr_html_(self) -> str:
        """A notebook shows the report, in a frame that keeps its styles and scripts to itself."""
        page = html.escape(self.report(self._folder / "report.html").read_text(encoding="utf-8"))
        return (f'<iframe title="Scheelite report" sandbox="allow-scripts" srcdoc="{page}" '
                'style="width: 100%; height: 720px; border: 0"></iframe>')
