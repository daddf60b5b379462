"""Calls the C++ library of src/python, which takes JSON and answers in JSON. ctypes releases the GIL meanwhile."""

from __future__ import annotations

import ctypes
import json
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

Json = dict[str, Any]
T = TypeVar("T")

_library = ctypes.CDLL(str(Path(__file__).with_name("libpipewright_python.so")))
_library.pipewrightAsk.argtypes = [ctypes.c_char_p, ctypes.POINTER(ctypes.c_bool)]
_library.pipewrightAsk.restype = ctypes.c_void_p
_library.pipewrightTextOf.argtypes = [ctypes.c_void_p]
_library.pipewrightTextOf.restype = ctypes.c_char_p
_library.pipewrightRelease.argtypes = [ctypes.c_void_p]
_library.pipewrightRelease.restype = None
_library.pipewrightVersionLine.restype = ctypes.c_char_p

VERSION: str = _library.pipewrightVersionLine().decode().split()[1]


def _plain(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        return {"address": value.ctypes.data, "size": value.nbytes, "dtype": value.dtype.str, "shape": value.shape}
    raise TypeError(f"an option is a number, a string or a bool, not a {type(value).__name__}")


def _ask(request: Json, read: Callable[[Json], T], is_cancelled: ctypes.c_bool) -> T:
    reply = _library.pipewrightAsk(json.dumps(request, default=_plain, allow_nan=False).encode(), is_cancelled)
    if not reply:
        raise MemoryError("this machine has not enough memory for the kernel's buffers")
    try:
        answer = json.loads(_library.pipewrightTextOf(reply))
        if "refusal" in answer:
            raise ValueError(answer["refusal"])
        return read(answer)
    finally:
        _library.pipewrightRelease(reply)


def ask(request: Json, read: Callable[[Json], T]) -> T:
    """Returns what `read` makes of the answer, whose addresses are good until then. Arrays are passed by address."""
    is_cancelled = ctypes.c_bool()
    if threading.current_thread() is not threading.main_thread():
        return _ask(request, read, is_cancelled)

    # Python handles Ctrl-C on the main thread alone, and only while that is not in a foreign call.
    result: Future[T] = Future()

    def work() -> None:
        try:
            result.set_result(_ask(request, read, is_cancelled))
        except BaseException as error:
            result.set_exception(error)

    try:
        threading.Thread(target=work, name="pipewright").start()
        return result.result()
    finally:
        is_cancelled.value = True
