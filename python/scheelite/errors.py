"""What the package raises and warns of."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .result import Result


@dataclass(frozen=True)
class Diagnostic:
    """One error, warning or note from a tool. `line` is 0 where it has no place."""

    severity: str
    message: str
    file: str = ""
    line: int = 0
    column: int = 0
    source: str = ""

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        head = ": ".join(part for part in (place, self.severity, self.message) if part)
        return f"{head}\n    {self.source.strip()}" if self.source else head


class Error(Exception):
    """A tool failed, or cannot be found. `diagnostics` has what it said."""

    def __init__(self, message: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(message)
        self.diagnostics = diagnostics


class BuildError(Error):
    """A layout or a kernel has a mistake."""


class SymbolError(Error, KeyError):
    """A name is no symbol or handler, or several regions have it."""

    def __str__(self) -> str:
        return str(self.args[0])


class DataError(Error, ValueError):
    """An array does not fit its symbol or its port, or an argument is wrong."""


class PortError(Error, ValueError):
    """A name is no port of the layout, or the port cannot be used in that way."""


class RunError(Error):
    """A run faulted, or ended as `strict` forbids. `result` still has its memory, log and report."""

    def __init__(self, result: Result, message: str = "") -> None:
        super().__init__((message or result.log).strip())
        self.result = result


class ToolWarning(UserWarning):
    """A warning from the compiler, the layout or the simulator."""
