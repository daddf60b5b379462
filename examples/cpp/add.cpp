// z = x + y, with its host program.
//
//   pipewright cc examples/cpp/add.cpp -o add && ./add
//
// Delete a pair of flags, and the run reports the race.
#include "acl/acl.h"
#include "pto/pto-inst.hpp"

#include <cstdio>
#include <vector>

using namespace pto;

constexpr int kRows = 16, kCols = 256, kBlocks = 8;
constexpr int kPerBlock = kRows * kCols;

__global__ AICORE void add(__gm__ float *x, __gm__ float *y, __gm__ float *z) {
  using View = GlobalTensor<float, TileShape2D<float, kRows, kCols>, BaseShape2D<float, kRows, kCols>>;
  const int64_t start = get_block_idx() * kPerBlock;
  View xView(x + start), yView(y + start), zView(z + start);
  Tile<TileType::Vec, float, kRows, kCols> left, right;
  TASSIGN(left, 0);
  TASSIGN(right, kPerBlock * sizeof(float));

  TLOAD(left, xView);
  TLOAD(right, yView);
  set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  TADD(left, left, right);
  set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  TSTORE(zView, left);
}

int main() {
  std::vector<float> host(kBlocks * kPerBlock);
  for (size_t index = 0; index < host.size(); ++index)
    host[index] = static_cast<float>(index);
  const size_t bytes = host.size() * sizeof(float);

  aclrtStream stream = nullptr;
  float *x = nullptr, *z = nullptr;
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclrtCreateStream(&stream);
  aclrtMalloc(reinterpret_cast<void **>(&x), bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc(reinterpret_cast<void **>(&z), bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(x, bytes, host.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);

  add<<<kBlocks, nullptr, stream>>>(x, x, z);
  const aclError status = aclrtSynchronizeStream(stream);
  aclrtMemcpy(host.data(), bytes, z, bytes, ACL_MEMCPY_DEVICE_TO_HOST);

  size_t right = 0;
  for (size_t index = 0; index < host.size(); ++index)
    right += host[index] == static_cast<float>(2 * index);
  std::printf("status %d; %zu of %zu sums are right\n", status, right, host.size());

  aclrtFree(x);
  aclrtFree(z);
  aclrtDestroyStream(stream);
  aclrtResetDevice(0);
  aclFinalize();
  return right == host.size() ? 0 : 1;
}
