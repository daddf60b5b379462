// y = (x + 1) * x in four chunks, ordered by events alone.

#include <acl/acl.h>
#include <pto/pto-inst.hpp>

#include <cstdio>

using namespace pto;

constexpr int kChunks = 4, kRows = 8, kCols = 64, kCount = kChunks * kRows * kCols;

__global__ AICORE void square(__gm__ float *y, __gm__ float *x) {
  using View = GlobalTensor<float, TileShape2D<float, kRows, kCols>, BaseShape2D<float, kRows, kCols>>;
  Tile<TileType::Vec, float, kRows, kCols> in, out;
  TASSIGN(in, 0);
  TASSIGN<4096>(out);
  Event<Op::TLOAD, Op::TADDS> loaded;
  Event<Op::TADDS, Op::TMUL> added;
  Event<Op::TMUL, Op::TSTORE_VEC> multiplied;
  Event<Op::TSTORE_VEC, Op::TLOAD> stored;
  stored.Record();
  for (int chunk = 0; chunk < kChunks; ++chunk) {
    View from(x + (chunk * in.Numel)), to(y + (chunk * in.Numel));
    loaded = TLOAD(in, from, stored);
    added = TADDS(out, in, 1, loaded);
#ifdef FORGETS
    // RACE: events.cpp:[[@LINE+2]]:{{.*}} error: tmul on V {{.*}} while tadds on V {{.*}}[race]
    // RACE: events.cpp:[[@LINE-3]]:{{.*}} note: tadds on V writes them here as dst
    multiplied = TMUL(out, out, in);
#else
    multiplied = TMUL(out, out, in, added);
#endif
    stored = TSTORE(to, out, multiplied);
  }
  TSYNC(stored);
}

int main() {
  static float values[kCount];
  for (int at = 0; at < kCount; ++at)
    values[at] = static_cast<float>(at);
  aclrtSetDevice(0);
  void *x = nullptr, *y = nullptr;
  aclrtMalloc(&x, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc(&y, sizeof values, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(x, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE);
  square<<<1, nullptr, nullptr>>>(static_cast<float *>(y), static_cast<float *>(x));
  const aclError status = aclrtSynchronizeDevice();
  aclrtMemcpy(values, sizeof values, y, sizeof values, ACL_MEMCPY_DEVICE_TO_HOST);
  int right = 0;
  for (int at = 0; at < kCount; ++at)
    right += values[at] == static_cast<float>((at + 1) * at) ? 1 : 0;
  // CHECK: status 0, 2048 right
  std::printf("status %d, %d right\n", status, right);
  aclrtFree(x);
  aclrtFree(y);
  aclrtResetDevice(0);
}
