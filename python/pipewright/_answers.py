"""Turns the library's JSON, which is that of the commands' `--json` and more, into objects."""

from __future__ import annotations

import ctypes
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._findings import Finding, KernelError, Location, Witness
from ._library import Json
from ._results import PipeUse, Profile, RunResult, Timing, Wait


def _witness_of(witness: Json) -> Witness:
    arguments = {int(position): value for position, value in witness["arguments"].items()}
    return Witness(witness["function"], arguments, witness["needs_data"])


def findings_of(answer: Json) -> tuple[Finding, ...]:
    return tuple(
        Finding(
            kind=finding["kind"],
            severity=finding["severity"],
            message=finding["message"],
            locations=tuple(Location(**place) for place in finding["locations"]),
            text=finding["text"],
            fix=finding.get("fix"),
            witness=_witness_of(finding["witness"]) if "witness" in finding else None,
        )
        for finding in answer["findings"]
    )


def _timing_of(answer: Json) -> Timing:
    return Timing(
        cycles=answer["cycles"],
        ideal_cycles=answer["ideal_cycles"],
        bandwidth_cycles=answer["bandwidth_cycles"],
        microseconds=answer["microseconds"],
        pipes=tuple(PipeUse(**use) for use in answer["pipes"]),
        waits=tuple(Wait(**wait) for wait in answer["waits"]),
    )


def _copy_of(output: Json, dtype: np.dtype[Any]) -> NDArray[Any]:
    array = np.empty(output["shape"], dtype)
    ctypes.memmove(array.ctypes.data, output["address"], array.nbytes)
    return array


def run_result_of(answer: Json, dtypes: Mapping[str, np.dtype[Any]]) -> RunResult:
    """`dtypes` are those of the arrays that were given, by name or position; bf16 has several."""
    if "outputs" not in answer:
        raise KernelError(findings_of(answer))
    outputs, names_by_position = {}, {}
    for output in answer["outputs"]:
        key, position = output["name"].lstrip("%"), str(output["position"])
        name, at, rank = key.partition("@")
        outputs[key] = _copy_of(output, dtypes.get(name, dtypes.get(position, np.dtype(output["dtype"]))))
        names_by_position[position + at + rank] = key
    return RunResult(
        findings=findings_of(answer),
        verdict=answer["verdict"],
        outputs=outputs,
        timing=_timing_of(answer) if "cycles" in answer else None,
        profile=Profile(answer["trace"], answer["page"]) if "trace" in answer else None,
        _names_by_position=names_by_position,
    )
