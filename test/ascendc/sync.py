# RUN: %python %s
# RUN: %python %s --cce-auto-sync=off
import sys

import numpy as np
from cases import case, changed, error, main, values
from numpy import float32, int32, uint8

IS_AUTOMATIC = "--cce-auto-sync=off" not in sys.argv
a, b, g = (values(float32, 64) for _ in range(3))
ABG = {"ub": {"a": a, "b": b}, "gm": {"g": g}}


def flag(event):
    return f"SetFlag<HardEvent::{event}>(EVENT_ID0); WaitFlag<HardEvent::{event}>(EVENT_ID0);"


# The vendor's compiler orders the first kind of pair by itself, and never the second.
for first, sync, second, is_added, wanted in [
    ("Abs(a, a, 64);", "PipeBarrier<PIPE_V>();", "Add(b, a, a, 64);", True, {"b": abs(a) + abs(a)}),
    ("Abs(b, a, 64);", flag("V_V"), "Duplicate(a, 0.0f, 64);", True, {"b": abs(a)}),
    ("Abs(a, a, 64);", flag("V_S"), "b.SetValue(0, a.GetValue(3));", True, {"b": changed(b, 0, abs(a[3]))}),
    ("a.SetValue(0, 2);", flag("S_V"), "Abs(b, a, 1);", True, {"b": changed(b, 0, 2)}),
    ("DataCopy(a, g, 64);", flag("MTE2_S"), "b(0) = a(3);", True, {"b": changed(b, 0, g[3])}),
    ("a.SetValue(0, 2);", flag("S_MTE3"), "DataCopy(g, a, 64);", True, {"g": changed(a, 0, 2)}),
    ("DataCopy(g, a, 64);", flag("MTE3_S"), "b(0) = g(3);", True, {"b": changed(b, 0, a[3])}),
    ("DataCopy(a, g, 64);", flag("MTE2_V"), "Abs(b, a, 64);", False, {"b": abs(g)}),
    ("Abs(a, b, 64);", flag("V_MTE3"), "DataCopy(g, a, 64);", False, {"g": abs(b)}),
    ("DataCopy(a, g, 64);", "PipeBarrier<PIPE_MTE2>();", "DataCopy(a, g, 64);", False, {"a": g}),
]:
    case(f"{first} {sync} {second}", **ABG, expect=wanted)
    finds = [] if is_added and IS_AUTOMATIC else [error("race", line=2)]
    case(f"{first}\n{second}", **ABG, expect=wanted, finds=finds)

if not IS_AUTOMATIC:
    main()

# What is added for one tensor, or was there already, orders no other work.
case("DataCopy(a, g, 64); b.GetValue(0);\nAbs(a, a, 64);", **ABG, finds=[error("race", line=2)])
case(
    f"DataCopy(b, g, 64); {flag('MTE2_S')} DataCopy(a, g, 64); b.GetValue(0);\nAbs(a, a, 64);",
    **ABG,
    finds=[error("race", line=2)],
)
case("WaitFlag<HardEvent::MTE2_V>(EVENT_ID0); PipeBarrier<PIPE_ALL>();", finds=[error("deadlock")])
case("TQueSync<PIPE_MTE2, PIPE_V> s; DataCopy(a, g, 64); s.SetFlag(1); s.WaitFlag(1); Abs(a, a, 64);", **ABG)

# One function serves both kinds of core, and each skips what it cannot do.
case(
    f"""DataCopy(a, g, 64); {flag("MTE2_V")} Abs(a, a, 64); PipeBarrier<PIPE_V>(); {flag("M_FIX")}
    const int slot = ASCEND_IS_AIC ? 4 + GetBlockIdx() : GetBlockIdx();
    constexpr int kind = g_coreType;
    n.SetValue(32 * slot, 100 * kind + 10 * GetTaskRatio() + GetSubBlockIdx());""",
    ub={"a": a},
    gm={"g": g, "n": np.zeros(192, int32)},
    cores="mix",
    blocks=2,
    expect={"n": changed(np.zeros(192, int32), range(0, 192, 32), [220, 221, 220, 221, 110, 110])},
)

# Each block stores its row, and then copies that of the next.
rows = values(float32, (4, 8))
RING = {
    "ub": {"rows": rows, "mine": np.zeros(16, float32), "staging": np.zeros(64, int32)},
    "gm": {"first": np.zeros(32, float32), "second": np.zeros(32, float32), "boxes": np.zeros(512, int32)},
    "blocks": 4,
}


def ring(sync):
    return f"""const int own = GetBlockIdx(), next = (own + 1) % 4;
    DataCopy(first[8 * own], rows[8 * own], 8); {sync}
    DataCopy(mine, first[8 * next], 8); {flag("MTE2_MTE3")} DataCopy(second[8 * own], mine, 8);"""


BYPASS = "WriteGmByPassDCache(boxes.GetPhyAddr(32 * own), 1); while (!ReadGmByPassDCache(boxes.GetPhyAddr(32 * next)));"
DCCI = "DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(boxes[32 * {}]);"
for sync in [
    "SyncAll();",
    "SyncAll(boxes, staging); SyncAll(boxes, staging, 4);",
    "CrossCoreSetFlag<0, PIPE_MTE3>(3); CrossCoreWaitFlag(3);",
    "IBSet(boxes, staging, own, 1); IBWait(boxes, staging, next, 1);",
    "GroupBarrier<PipeMode::MTE3_MODE> all((GM_ADDR)boxes.GetPhyAddr(), 4, 4); all.Arrive(own); all.Wait(own);",
    f"{flag('MTE3_S')} {BYPASS}",
    f"{flag('MTE3_S')} boxes(32 * own) = 1; {DCCI.format('own')} do {DCCI.format('next')} while (!boxes(32 * next));",
]:
    case(ring(sync), **RING, expect={"second": np.roll(rows, -1, 0)})
case(ring(""), **RING, finds=[error("race")])
# A signal that does not wait for the store orders nothing.
case(
    ring(BYPASS),
    **RING,
    finds=[error("race")],
)
case(
    """if (GetBlockIdx() == 1) { Duplicate(staging, 1, 8); PipeBarrier<PIPE_ALL>(); DataCopy(boxes, staging, 8); }
    else do DataCopy(staging, boxes, 8); while (staging.GetValue(0) == 0);""",
    **(RING | {"blocks": 2}),
    finds=[error("race", line=1)],
)
case(ring("IBWait(boxes, staging, next, 0);"), **RING, finds=[error("deadlock")])

case(
    """InitDetermineComputeWorkspace(boxes, staging);
    for (int round = 0; round < 2; ++round) {
      WaitPreBlock(boxes, staging);
      DataCopy(mine, first, 8); PipeBarrier<PIPE_ALL>();
      Muls(mine, mine, 4.0f, 8); Adds(mine, mine, float(GetBlockIdx()), 8); PipeBarrier<PIPE_ALL>();
      DataCopy(first, mine, 8);
      NotifyNextBlock(boxes, staging);
    }""",
    **RING,
    expect={"first": changed(np.zeros(32, float32), range(8), int("01230123", 4))},
)
case(
    """if ASCEND_IS_AIV { DataCopy(g[32 * GetSubBlockIdx()], u, 32); CrossCoreSetFlag<2, PIPE_MTE3>(0); }
    if ASCEND_IS_AIC {
      LocalTensor<uint8_t> l1(TPosition::A1, 0, 64);
      CrossCoreWaitFlag(0); DataCopy(l1, g, 64); PipeBarrier<PIPE_ALL>(); DataCopy(g[64], l1, 64);
    }
    SyncAll<false>();""",
    ub={"u": np.arange(32, dtype=uint8)},
    gm={"g": np.zeros(128, uint8)},
    cores="mix",
    expect={"g": np.tile(np.arange(32, dtype=uint8), 4)},
)
case("g.SetValue(0, 1);\nDataCopy(a, g, 8);", **ABG, finds=[error("stale-cache", line=2)])
case(
    """g.SetValue(0, 1); DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(g);
    DataSyncBarrier<MemDsbT::DDR>(); DataCopy(a, g, 64);""",
    **ABG,
    expect={"a": changed(g, 0, 1)},
)

main()
