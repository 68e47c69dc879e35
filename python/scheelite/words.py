"""Arrays and handler calls, as the 16-bit words that cross a port."""

from __future__ import annotations

import json
import unicodedata
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .errors import DataError, Error, PortError, SymbolError, ToolWarning
from .image import convert

WORD_BYTES = 2
DTYPES = {"xp": "<i2", "u16": "<u2", "hp": "<f2", "i32": "<i4", "u32": "<u4", "sp": "<f4"}


def words_of(port: str, data: NDArray[Any] | np.generic | bytes) -> bytes:
    """The data's bytes, in C order and little-endian. Nothing is converted."""
    if isinstance(data, (bytes, bytearray)):
        data = np.frombuffer(data, np.uint8)
    if not isinstance(data, (np.ndarray, np.generic)):
        raise DataError(f"{port}: a {type(data).__name__} does not say which type to send: "
                        "give a NumPy array, such as np.array(values, np.float32)")
    array = np.asarray(data)
    if array.dtype.hasobject or array.dtype.kind not in "biufcV":
        raise DataError(f"{port}: wrong type: the data are {array.dtype}, not numbers")
    if array.nbytes % WORD_BYTES:
        raise DataError(f"{port}: wrong size: {array.nbytes} bytes of {array.dtype} "
                        "are not whole 16-bit words")
    if array.size and array.dtype.kind in "iuf" and array.itemsize > 4:
        warnings.warn(f"{port}: no kernel computes in {array.dtype}, and each value goes as "
                      f"{array.itemsize // WORD_BYTES} raw words; convert the array with astype()",
                      ToolWarning, stacklevel=3)
    return array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes()


def port_name(port: object) -> str:
    """The simulator checks the rest."""
    if not isinstance(port, str) or not port.isprintable():
        raise PortError(f'{port!r} is not a port: give a string such as "L0/2"')
    return port


def value_type(port: str, dtype: DTypeLike) -> np.dtype[Any]:
    """The type of a drain's values."""
    try:
        chosen = np.dtype(dtype)
    except TypeError as problem:
        raise DataError(f"{port}: wrong type: {problem}") from None
    if chosen.hasobject or not chosen.itemsize:
        raise DataError(f"{port}: wrong type: words cannot be read as {chosen}")
    return chosen.newbyteorder("<")


def argument_bits(what: str, kind: str, value: object) -> int:
    """As for Tungsten's constants, an integer is rounded to a float, and 16 bits may be signed or not."""
    given, dtype = np.asarray(value), np.dtype(DTYPES[kind])
    if given.ndim or given.dtype.kind not in "biuf":
        raise DataError(f"{what}: wrong type: it takes one {kind}, and was given {value!r}")
    if dtype.kind == "f":
        given = given.astype(np.float64)
    elif dtype.itemsize == WORD_BYTES:
        dtype = np.dtype("<i2" if given < 0 else "<u2")
    return int.from_bytes(convert(what, dtype, given).tobytes(), "little")


class Call(NamedTuple):
    task: int | None  # for the control wavelet that goes first
    words: bytes


class Entrances:
    """The handlers that each port reaches. docs/handler-files.md has the text, and how a call travels."""

    def __init__(self, text: str) -> None:
        self._groups = json.loads(text)

    def reached_from(self, port: str) -> dict[str, Any]:
        line, color = map(int, port[1:].split("/"))
        for group in self._groups:
            for run in group["ports"]:
                is_inside = 0 <= line - run["first"] < run["count"]
                if is_inside and (run["side"], run["color"]) == (port[0], color):
                    return dict(group["handlers"])
        return {}


def signature(name: str, handler: dict[str, Any]) -> str:
    return f"{name}({', '.join(handler['types'])})"


def encode_call(port: str, handlers: dict[str, Any], name: str, arguments: Sequence[object]) -> Call:
    handler = handlers.get(unicodedata.normalize("NFC", str(name)))
    if handler is None:
        reached = ", ".join(signature(*item) for item in handlers.items()) or "no dispatch"
        raise SymbolError(f"no such handler: `{name}` cannot be called at {port}, which reaches {reached}")
    if "conflict" in handler:
        raise Error(f"`{name}` cannot be called at {port}: {handler['conflict']}")
    task, kinds = handler.get("id"), handler["types"]
    if task is None and not kinds:
        return Call(None, bytes(2 * WORD_BYTES))  # `wavelet()` ignores what it is sent
    if len(arguments) != len(kinds):
        raise DataError(f"wrong number of arguments: {port} reaches {signature(name, handler)}, "
                        f"and the call has {len(arguments)}")
    wavelets = [argument_bits(f"argument {number} of {signature(name, handler)}", kind, value)
                for number, (kind, value) in enumerate(zip(kinds, arguments), 1)]
    if "index" in handler:
        index = wavelets.pop(handler["index"])
        wavelets[0] |= (index * handler["scale"] & 0xffff) << 16
    return Call(task, np.array(wavelets, "<u4").tobytes())
