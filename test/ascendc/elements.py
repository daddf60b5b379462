# RUN: %python %s
# RUN: %python %s --compiler g++
"""`tensor(i)` works as the reference that it is on the chip."""

import numpy as np
from cases import case, changed, main
from numpy import float16, float32, int32

n, h = np.full(8, 10, int32), np.full(32, 1.5, float16)

case(
    "n(0) += 3; n(1) -= 2.5f; n(2) *= 0.5; n(3) /= 2.5; n(4) %= 4; n(5) += h(0); n(6) *= n(0); n(7) /= h(0);",
    ub={"n": n, "h": h},
    expect={"n": np.array([13, 7, 5, 4, 2, 11, 130, 6], int32)},
)
case(
    "n(0) &= 6; n(1) |= 5; n(2) ^= 3; n(3) <<= 2; n(4) >>= 1; n(5) = n(6)++ + n(7)--; ++n(6); --n(7);",
    gm={"n": n},
    expect={"n": np.array([2, 15, 9, 40, 5, 20, 12, 8], int32)},
)
case(
    "auto b = raw.ReinterpretCast<bfloat16_t>();"
    "f(0) = n(0); f(1) = h(0); f(2) = b(0); f(3) += h(0); f(4) *= b(0); b(1) = f(0); b(1) += 2; f(5) = b(1); h(1)++;",
    ub={"f": np.full(8, 2, float32), "h": h, "raw": np.full(16, 0x4040, np.uint16)},
    gm={"n": n},
    expect={"f": np.array([10, 1.5, 3, 3.5, 6, 12, 2, 2], float32), "h": changed(h, 1, 2.5)},
)
case(
    "auto b = raw.ReinterpretCast<bfloat16_t>(); bfloat16_t one = b(0); float wide = b(1); f(0) = wide + one;"
    "f.SetValue(1, b(0)); f(2) = b(0) * b(1) + float(h(0)); f(3) = b(0) > f(3); Duplicate(raw, uint16_t(b(0)), 16);",
    ub={"f": np.zeros(8, float32), "h": h, "raw": np.full(16, 0x4040, np.uint16)},
    expect={"f": np.array([6, 3, 10.5, 1, 0, 0, 0, 0], float32), "raw": np.full(16, 3, np.uint16)},
)
case(
    "h(1) = h(0) * h(0) + 1; h(2) = -h(0); h(3) = 2 * h(0) - n(0); h(4) = h(1) > h(0) && h(2) != 0; h(5) = 3 / h(0);"
    "n(1) = *(n.GetPhyAddr() + (n(0) - 8)) + n(0) % 4; n(3) = n(0) == 10u;",
    ub={"h": h},
    gm={"n": n},
    expect={"h": changed(h, range(1, 6), [3.25, -1.5, -7, 1, 2]), "n": changed(n, [1, 3], [12, 1])},
)

main()
