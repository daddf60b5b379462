# RUN: %python %s
import numpy as np
from cases import case, changed, cpp_type, error, main, rng
from numpy import float16, float32, uint16, uint32, uint64


def pairs_of(scores, indices):
    return scores.view(f"u{scores.itemsize}").astype(uint64) | indices.astype(uint64) << uint64(32)


def sorted_pairs(scores, indices, run):
    order = np.argsort(-scores.reshape(-1, run), 1, kind="stable")
    return np.take_along_axis(pairs_of(scores, indices).reshape(-1, run), order, 1).ravel()


for dtype in [float16, float32]:
    element = cpp_type(dtype)
    # Many are equal, and the earlier must come first.
    s, i = rng.integers(-20, 20, 256).astype(dtype), rng.permutation(256).astype(uint32)
    blocks, room = sorted_pairs(s, i, 32), np.zeros(256, uint64)
    TENSORS = {"s": s, "i": i, "b": blocks, "d": room, "t": room}
    AS = f"auto to = d.ReinterpretCast<{element}>(), from = b.ReinterpretCast<{element}>();"
    AS += f"auto scratch = t.ReinterpretCast<{element}>(); const uint32_t n = GetSortLen<{element}>(32);"
    AS += f"MrgSortSrcList<{element}> lists(from, from[n], from[2 * n], from[3 * n]);"

    def gives(code, pairs, setup=AS, tensors=TENSORS, room=room):
        case(setup + code, ub=tensors, expect={"d": changed(room, range(pairs.size), pairs)})

    gives("Sort32(to, s, i, 8);", blocks)
    gives(f"Sort<{element}, true>(to, s, i, scratch, 7);", sorted_pairs(s[:224], i[:224], 224))
    LENGTHS = "uint16_t lengths[] = {32, 32, 32, 32};"
    gives(LENGTHS + "MrgSort(to, lists, {lengths, false, 15, 2});", sorted_pairs(s, i, 128))
    gives(LENGTHS + "MrgSort(to, lists, {lengths, false, 7, 1});", sorted_pairs(s[:96], i[:96], 96))

    merged = sorted_pairs(s[:64], i[:64], 64)
    taken = min(np.flatnonzero(merged == blocks[last])[0] for last in (31, 63)) + 1
    from_first = np.isin(merged[:taken], blocks[:32]).sum()
    case(
        AS
        + LENGTHS
        + "MrgSort(to, lists, {lengths, true, 3, 1}); uint16_t c[4]; GetMrgSortResult(c[0], c[1], c[2], c[3]);"
        "for (int each = 0; each < 4; ++each) counts.SetValue(each, c[each]);",
        ub=TENSORS,
        gm={"counts": np.ones(4, uint16)},
        expect={
            "d": changed(room, range(taken), merged[:taken]),
            "counts": np.array([from_first, taken - from_first, 0, 0], uint16),
        },
    )
    order = np.argsort(-s.reshape(8, 32), 1, kind="stable") + np.arange(0, 256, 32)[:, None]
    case(AS + "Extract(s, i, from, 8);", ub=TENSORS, expect={"s": s[order], "i": i[order]})

case(AS + LENGTHS + "MrgSort(to, lists, {lengths, false, 5, 1});", ub=TENSORS, finds=[error("api-check", "3, 7 or 15")])
case(AS + LENGTHS + "MrgSort(from, lists, {lengths, false, 3, 1});", ub=TENSORS, finds=[error("invalid-operand")])

main()
