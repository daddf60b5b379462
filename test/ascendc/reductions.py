# RUN: %python %s
import numpy as np
from cases import case, changed, cpp_type, error, main, mask_words, places, rng, values
from numpy import float16, float32, uint16, uint32


def tree(terms):
    """Along the last axis, adding neighbours and rounding at each level."""
    while terms.shape[-1] > 1:
        if terms.shape[-1] % 2:
            terms = np.concatenate([terms, np.zeros_like(terms[..., :1])], -1)
        terms = terms[..., ::2] + terms[..., 1::2]
    return terms[..., 0]


KINDS = {"Sum": (tree, 0), "Max": (lambda x: x.max(-1), -np.inf), "Min": (lambda x: x.min(-1), np.inf)}

for dtype, unsigned in [(float16, uint16), (float32, uint32)]:
    lanes, element = 256 // np.dtype(dtype).itemsize, cpp_type(dtype)
    s, d = values(dtype, 8 * lanes), values(dtype, 4 * lanes)
    TENSORS = {"s": s, "d": d, "t": np.zeros(lanes, dtype)}
    # The last two blocks have no lane, so they are not written.
    sparse = np.flatnonzero(rng.random(lanes * 3 // 4) < 0.6)
    for setup, mask, active in [("", lanes - 5, np.arange(lanes - 5)), (mask_words(sparse), "mask", sparse)]:
        is_active = np.isin(np.arange(lanes), active)
        for kind, (reduce, neutral) in KINDS.items():
            rows = np.where(is_active, s[places(dtype, np.arange(lanes), 3, 2, 17)], dtype(neutral))
            only_value = ", ReduceOrder::ORDER_ONLY_VALUE"
            for group, new, old in [
                (2, f"ReducePairElem<ReduceType::SUM>(d, s, {mask}, 3", f"PairReduceSum(d, s, 3, {mask}"),
                (lanes // 8, f"ReduceDataBlock<ReduceType::@>(d, s, {mask}, 3", f"BlockReduce{kind}(d, s, 3, {mask}"),
                (lanes, f"ReduceRepeat<ReduceType::@>(d, s, {mask}, 3", f"WholeReduce{kind}(d, s, {mask}, 3"),
            ]:
                if group == 2 and kind != "Sum":
                    continue
                written = np.flatnonzero(is_active.reshape(-1, group).any(1))
                at = np.arange(3)[:, None] * 2 * (lanes // group) + written
                wanted = changed(d, at, reduce(rows.reshape(3, -1, group))[:, written])
                for call in [new.replace("@", kind.upper()), old]:
                    code = f"{setup} {call}, 2, 2, 17{only_value if group == lanes else ''});"
                    case(code, ub=TENSORS, expect={"d": wanted})

            at = places(dtype, np.arange(lanes), 5, 1, 9)
            rows = np.where(is_active, s[at], dtype(neutral))
            code = f"{setup} Reduce{kind}(d, s, t, {mask}, 5, 9);"
            case(code, ub=TENSORS, expect={"d": changed(d, 0, reduce(reduce(rows)))})
            if kind != "Sum":
                index = at.ravel()[rows.argmax() if kind == "Max" else rows.argmin()]
                wanted = changed(d, [0, 1], [s[index], unsigned(index).view(dtype)])
                case(code.replace("9);", "9, true);"), ub=TENSORS, expect={"d": wanted})

    rows = s[: 3 * lanes].reshape(3, lanes)
    best, index = rows.max(1), rows.argmax(1)
    for order, results in [
        ("VALUE_INDEX", np.stack([best, index.astype(unsigned).view(dtype)], 1).ravel()),
        ("INDEX_VALUE", np.stack([index.astype(unsigned).view(dtype), best], 1).ravel()),
        ("ONLY_INDEX", index.astype(uint32).view(dtype)),
    ]:
        code = f"ReduceRepeat<ReduceType::MAX>(d, s, {lanes}, 3, 1, 1, 8, ReduceOrder::ORDER_{order});"
        case(code, ub=TENSORS, expect={"d": changed(d, range(results.size), results)})
    case(
        f"""WholeReduceMax(t, s, {lanes}, 3, 1, 1, 8);
        {element} value, index; GetReduceRepeatMaxMinSpr(value, index); d.SetValue(0, value); d.SetValue(1, index);""",
        ub=TENSORS,
        expect={"d": changed(d, [0, 1], [rows.max(), unsigned(rows.argmax()).view(dtype)])},
    )

    # With a count, the sums of the repeats are added in order.
    count = 6 * lanes + 11
    sums = tree(np.pad(s[:count], (0, lanes - 11)).reshape(7, lanes))
    total = np.add.accumulate(sums)[-1]
    code = f"ReduceSum(d[3], s, t, {count}); d.SetValue(4, GetReduceRepeatSumSpr<{element}>());"
    case(code, ub=TENSORS, expect={"d": changed(d, [3, 4], total)})
    case(
        f"SetMaskCount(); WholeReduceSum(d, s, {count}, 1, 1, 1, 8);",
        ub=TENSORS,
        expect={"d": changed(d, range(7), sums)},
    )
    least = s[:count].argmin()
    wanted = changed(d, [0, 1], [s[least], unsigned(least).view(dtype)])
    case(f"ReduceMin(d, s, t, {count}, true);", ub=TENSORS, expect={"d": wanted})

case(
    "ReduceMax(s, s, s, 64, true);",
    ub={"s": changed(np.zeros(64, float32), [9, 40], 5)},
    expect={"s": changed(np.zeros(64, float32), [0, 1, 9, 40], [5, uint32(9).view(float32), 5, 5])},
)
# The manual's example of a sum that saturates.
terms = np.pad(np.array([60000, 60000, -30000, 100], float16), (0, 12))
case(
    "SetSaturationFlag<SaturationMode::FLOAT>(true); BlockReduceSum(d, s, 1, 4, 1, 1, 8);",
    ub={"s": terms, "d": np.zeros(16, float16)},
    expect={"d": changed(np.zeros(16, float16), 0, float16(65504) + (terms[2] + terms[3]))},
)
case("ReduceMax(d, s, t[56], 64, 5, 8);", ub=TENSORS, finds=[error("out-of-bounds", "of sharedTmpBuffer")])
# ReduceSum with a count hands its result to MTE3 itself; with a mask it does not.
OUT = {"ub": TENSORS, "gm": {"g": np.zeros(8, float32)}}
case("ReduceSum(d, s, t, 64); DataCopy(g, d, 8);", **OUT)
case("ReduceSum(d, s, t, 64, 2, 8); DataCopy(g, d, 8);", **OUT, finds=[error("race")])

main()
