// Calls NewOperator as a framework would, and checks what it gives.

#include "acl/acl.h"
#include "aclnn_new_operator.h"

#include <cstdio>
#include <cstdlib>
#include <vector>

static void check(int status) {
  if (status == 0)
    return;
  std::fprintf(stderr, "error %d: %s\n", status, aclGetRecentErrMsg());
  std::exit(1);
}

int main() {
  constexpr int64_t kShape[] = {7, 1000};
  constexpr size_t kCount = kShape[0] * kShape[1];
  constexpr size_t kBytes = kCount * sizeof(float);
  std::vector<float> host[3] = {std::vector<float>(kCount), std::vector<float>(kCount), std::vector<float>(kCount)};
  for (size_t i = 0; i < kCount; ++i) {
    host[0][i] = static_cast<float>(i);
    host[1][i] = static_cast<float>(i % 17) / 4;
  }

  aclrtStream stream = nullptr;
  check(aclInit(nullptr));
  check(aclrtSetDevice(0));
  check(aclrtCreateStream(&stream));
  void *device[3];
  aclTensor *tensors[3];
  for (int i = 0; i < 3; ++i) {
    check(aclrtMalloc(&device[i], kBytes, ACL_MEM_MALLOC_HUGE_FIRST));
    check(aclrtMemcpy(device[i], kBytes, host[i].data(), kBytes, ACL_MEMCPY_HOST_TO_DEVICE));
    tensors[i] = aclCreateTensor(kShape, 2, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, kShape, 2, device[i]);
  }

  uint64_t workspaceSize = 0;
  aclOpExecutor *executor = nullptr;
  void *workspace = nullptr;
  check(aclnnNewOperatorGetWorkspaceSize(tensors[0], tensors[1], tensors[2], &workspaceSize, &executor));
  if (workspaceSize > 0)
    check(aclrtMalloc(&workspace, workspaceSize, ACL_MEM_MALLOC_HUGE_FIRST));
  check(aclnnNewOperator(workspace, workspaceSize, executor, stream));
  check(aclrtSynchronizeStream(stream));
  check(aclrtMemcpy(host[2].data(), kBytes, device[2], kBytes, ACL_MEMCPY_DEVICE_TO_HOST));

  size_t wrong = 0;
  for (size_t i = 0; i < kCount; ++i)
    wrong += host[2][i] != host[0][i] + host[1][i];
  std::printf("NewOperator: %zu of %zu elements are right\n", kCount - wrong, kCount);

  if (workspace)
    check(aclrtFree(workspace));
  for (int i = 0; i < 3; ++i) {
    check(aclDestroyTensor(tensors[i]));
    check(aclrtFree(device[i]));
  }
  check(aclrtDestroyStream(stream));
  check(aclrtResetDevice(0));
  check(aclFinalize());
  return wrong == 0 ? 0 : 1;
}
