# RUN: %python %s
import numpy as np
from cases import case, error, main, values
from numpy import float32, int32

x = values(float32, 1024)
XY = {"gm": {"x": x, "y": np.zeros(1024, float32)}}
DOUBLED = XY | {"expect": {"y": x + x}}


def pipeline(setup, skip=""):
    """Sixteen tiles through the queues `in` and `out`, with one piece of the code left out."""
    return (
        setup
        + """
    for (int tile = 0; tile < 16; ++tile) {
      auto a = in.AllocTensor<float>(); DataCopy(a, x[64 * tile], 64); in.EnQue(a); a = in.DeQue<float>();
      auto b = out.AllocTensor<float>(); Add(b, a, a, 64); in.FreeTensor(a);
      out.EnQue(b); b = out.DeQue<float>(); DataCopy(y[64 * tile], b, 64); out.FreeTensor(b);
    }""".replace(skip, "")
    )


QUEUES = "TPipe pipe; TQue<TPosition::VECIN, 1> in; TQue<TPosition::VECOUT, 1> out;"
for buffers in [1, 2]:
    SETUP = QUEUES + f"pipe.InitBuffer(in, {buffers}, 256); pipe.InitBuffer(out, {buffers}, 256);"
    case(pipeline(SETUP), **DOUBLED)
case(
    pipeline(SETUP, "in.EnQue(a); a = in.DeQue<float>();"),
    **XY,
    finds=[error("race", "Add on V reads", 4), error("race", "MTE2 writes", 3)],
)
case(pipeline(SETUP, "out.EnQue(b); b = out.DeQue<float>();"), **XY, finds=[error("race", "on MTE3 reads", 5)])
case(pipeline(SETUP, "in.FreeTensor(a);"), **XY, finds=[error("api-misuse", "none of the queue's 2 buffers", 3)])

POOL = "TBufPool<TPosition::VECCALC> pool; pipe.InitBufPool(pool, 512);"
case(pipeline(QUEUES + POOL + "pool.InitBuffer(in, 1, 256); pool.InitBuffer(out, 1, 256);"), **DOUBLED)
case(
    pipeline(
        QUEUES + "pipe.InitBuffer(in, Std::make_tuple(512, 256), Std::make_tuple(0, 256));"
        "pipe.InitBuffer(out, Std::make_tuple(256, 256));"
    ),
    **DOUBLED,
)
OWN = "pipe.InitBuffer(out, 1, 256); OwnPool own; pipe.InitBufPool(own, 512); own.InitBuffer(in, 2, 256);"
case(pipeline(QUEUES + OWN), **DOUBLED)
case(
    """TPipe pipe; TQueBind<TPosition::VECIN, TPosition::VECOUT, 2> que; pipe.InitBuffer(que, 2, 256);
    for (int tile = 0; tile < 16; ++tile) {
      auto a = que.AllocTensor<float>(); DataCopy(a, x[64 * tile], 64);
      que.EnQue<TPosition::GM, TPosition::VECIN>(a); a = que.DeQue<TPosition::GM, TPosition::VECIN, float>();
      Add(a, a, a, 64);
      que.EnQue<TPosition::VECOUT, TPosition::GM>(a); a = que.DeQue<TPosition::VECOUT, TPosition::GM, float>();
      DataCopy(y[64 * tile], a, 64); que.FreeTensor(a);
    }""",
    **DOUBLED,
)
case(
    """TPipe pipe; TQueBind<TPosition::VECIN, TPosition::VECOUT, 0> que; pipe.InitBuffer(que, 2, 256);
    for (int tile = 0; tile < 16; ++tile) {
      LocalTensor<float> a; que.AllocTensor(a); DataCopy(a, x[64 * tile], 64); que.EnQue(a); que.DeQue(a);
      DataCopy(y[64 * tile], a, 64); que.FreeTensor(a);
    }""",
    **XY,
    expect={"y": x},
)

ONE = "TPipe pipe; TQue<TPosition::VECIN, 1> q, other; pipe.InitBuffer(q, 2, 64); auto a = q.AllocTensor<float>();\n"
for code, text in [
    ("q.FreeTensor(a); Duplicate(a[8], 0.0f, 8);", "uses dst after FreeTensor has given its buffer back (case"),
    ("q.FreeTensor(a); q.AllocTensor<float>(); q.AllocTensor<float>(); a.SetValue(0, 1);", "after FreeTensor"),
    ("q.FreeTensor(a); q.FreeTensor(a);", "after FreeTensor"),
    ("q.EnQue(a); q.EnQue(q.AllocTensor<float>());", "overfills a queue of depth 1"),
    ("q.DeQue<float>();", "reads a queue that is empty"),
    ("q.EnQue(a); q.FreeTensor(a);", "still in the queue"),
    ("pipe.InitBuffer(other, 1, 64); other.EnQue(a);", "of another queue"),
    ("other.AllocTensor<float>();", "before its InitBuffer"),
    ("q.EnQue(LocalTensor<float>(TPosition::VECIN, 0, 8));", "comes from a queue"),
    ("pipe.InitBuffer(other, 63, 32);", "65 buffers where at most 64"),
    ("for (int id = 0; id < 9; ++id) pipe.AllocEventID<HardEvent::V_S>();", "all 8 are in use"),
]:
    case(ONE + code, finds=[error("api-misuse", text, 2)])
case(ONE + "pipe.InitBuffer(other, 62, 32); for (int id = 0; id < 8; ++id) pipe.AllocEventID<HardEvent::V_S>();")
case(ONE + "q.EnQue(a);", finds=[error("flag-leak", line=2)])
case(ONE + "pipe.InitBuffer(other, 1, 192 * 1024 - 128);")
case(ONE + "pipe.InitBuffer(other, 1, 192 * 1024 - 127);", finds=[error("out-of-bounds", "only 196480 of 196608")])
case(ONE + "Duplicate(a, 0.0f, 17);", finds=[error("out-of-bounds", "bytes [0, 68) of dst, a tensor of 64 bytes")])
SECOND = ONE + "auto b = q.AllocTensor<float>(); "
case(SECOND + "Duplicate(b[8][-8], 0.0f, 16);")
case(SECOND + "Duplicate(b[-8], 0.0f, 8);", finds=[error("out-of-bounds", "starts 32 bytes before its buffer", 2)])
case(QUEUES + POOL + "pool.InitBuffer(in, 2, 257);", finds=[error("out-of-bounds", "only 512 of 512")])
case("TPipe pipe; TBuf<> b; pipe.InitBuffer(b, 64); b.Get<float>(17);", finds=[error("api-check", "but it is 68")])

case(
    """TPipe pipe; TQue<TPosition::VECIN, 2> q; TBuf<> b; TBufPool<TPosition::VECCALC> first, second;
    int at = 0; const auto note = [&](int64_t value) { n.SetValue(at++, value); };
    pipe.InitBuffer(q, 2, 33); pipe.InitBuffer(b, 96);
    auto a = q.AllocTensor<half>(), c = q.AllocTensor<half>();
    note(a.GetSize()), note(c.GetPhyAddr()), note(b.GetWithOffset<float>(8, 32).GetPhyAddr()), note(q.HasIdleBuffer());
    c.SetUserTag(41); q.EnQue(c); q.EnQue(a);
    note(q.GetTensorCountInQue()), note(q.VacantInQue()), note(pipe.FetchEventID(HardEvent::MTE2_V));
    c = q.DeQue<half>(); note(c.GetUserTag()); q.FreeTensor(c); q.FreeTensor(q.DeQue<half>());
    pipe.InitBufPool(first, 64); pipe.InitBufPool(second, 64, first); second.InitBuffer(b, 32);
    note(b.Get<float>().GetPhyAddr());
    pipe.Reset(); pipe.InitBuffer(b, 32); note(b.Get<float>().GetPhyAddr()), note(GetTPipePtr() == &pipe);
    LocalMemAllocator<Hardware::L1> l1; l1.Alloc<half, 48>();
    note(l1.Alloc<TPosition::B1, int8_t>(32).GetPhyAddr());""",
    gm={"n": np.zeros(12, int32)},
    expect={"n": np.array([32, 64, 160, 0, 2, 0, 2, 41, 224, 0, 1, 96], int32)},
)

main(
    """struct OwnPool {
  template <typename Queue>
  void InitBuffer(Queue &que, uint8_t count, uint32_t bytes) {
    que.InitStartBufHandle(GetBufHandle(GetCurBufSize()), count, bytes);
    for (uint8_t index = 0; index < count; ++index) {
      que.InitBufHandle(this, index, GetBufHandle(GetCurBufSize()), GetCurAddr(), bytes);
      SetCurAddr(GetCurAddr() + bytes);
    }
  }
  EXTERN_IMPL_BUFPOOL(OwnPool, TPosition::VECCALC, 4);
};"""
)
