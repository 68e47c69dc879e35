"""Build and simulate Tungsten and Paint programs, with NumPy arrays in and out.

    program = scheelite.build("bench.paint", W=32, H=32, STEPS=100)
    program["grid.u"] = u
    result = program.run()
    print(result["grid.u"], result.cycles)
"""

from .cache import clear_cache
from .errors import BuildError, DataError, Diagnostic, Error, PortError, RunError, SymbolError, ToolWarning
from .image import Symbol
from .layout import (Expression, Kernel, Layout, arrayplace, bank, call, code, color, colorpair, hflip,
                     hstack, hstackrep, mp, name, paint, parameter, place, placeholder, rect, rep, route,
                     terminal, tile, transport, union, vflip, vstack, vstackrep)
from .machine import Machine, resume
from .program import Program, build
from .result import Result

__all__ = [
    "BuildError", "DataError", "Diagnostic", "Error", "Expression", "Kernel", "Layout", "Machine",
    "PortError", "Program", "Result", "RunError", "Symbol", "SymbolError", "ToolWarning", "arrayplace",
    "bank", "build", "call", "clear_cache", "code", "color", "colorpair", "hflip", "hstack", "hstackrep",
    "mp", "name", "paint", "parameter", "place", "placeholder", "rect", "rep", "resume", "route", "terminal",
    "tile", "transport", "union", "vflip", "vstack", "vstackrep",
]
