// Times aclnn calls on the host, by the CPU time of the calling thread.
//
// The second phase ends by queueing a launch, which is the runtime's work. A launch with no operator is timed too, and
// taken off. A long kernel keeps the stream busy meanwhile, so that no call pays for waking its thread.

#include "acl/acl.h"
#include "aclnnop/aclnn_add.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <thread>
#include <vector>

constexpr int kCalls = 200;
constexpr int kRounds = 30;

static std::atomic<bool> isHeld;

__global__ void hold() {
  while (isHeld)
    std::this_thread::sleep_for(std::chrono::microseconds(200));
}
__global__ void nothing() {}

static void check(int status) {
  if (status == 0)
    return;
  std::fprintf(stderr, "error %d: %s\n", status, aclGetRecentErrMsg());
  std::exit(1);
}

static double microseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (now.tv_sec * 1e6) + (now.tv_nsec / 1e3);
}

// The median over the rounds. `call` gets a number that it has not had before.
template <typename Call>
static double timeOf(Call call) {
  std::vector<double> times;
  for (int round = 0; round < kRounds; ++round) {
    isHeld = true;
    hold<<<1, nullptr, nullptr>>>();
    const double start = microseconds();
    for (int index = 0; index < kCalls; ++index)
      call((round * kCalls) + index);
    times.push_back((microseconds() - start) / kCalls);
    isHeld = false;
    check(aclrtSynchronizeStream(nullptr));
  }
  std::sort(times.begin(), times.end());
  return times[kRounds / 2];
}

int main() {
  constexpr int64_t kShape[] = {4, 8, 16};
  check(aclrtSetDevice(0));
  void *memory[3];
  aclTensor *tensors[3];
  for (int index = 0; index < 3; ++index) {
    check(aclrtMalloc(&memory[index], 2048, ACL_MEM_MALLOC_HUGE_FIRST));
    tensors[index] = aclCreateTensor(kShape, 3, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, kShape, 3, memory[index]);
  }
  std::vector<aclScalar *> alphas;
  for (int alpha = 0; alpha <= kRounds * kCalls; ++alpha)
    alphas.push_back(aclCreateScalar(&alpha, ACL_INT32));
  const auto add = [&](int alpha) {
    uint64_t workspaceSize = 0;
    aclOpExecutor *executor = nullptr;
    check(aclnnAddGetWorkspaceSize(tensors[0], tensors[1], alphas[alpha], tensors[2], &workspaceSize, &executor));
    check(aclnnAdd(nullptr, 0, executor, nullptr));
  };

  const double start = microseconds();
  check(aclnnInit(nullptr));
  const double started = microseconds();
  add(0);
  std::printf("aclnnInit %.0f us; the first aclnnAdd %.0f us\n", started - start, microseconds() - started);
  if (std::getenv("ONLY_START"))
    return aclrtSynchronizeStream(nullptr);

  const double launch = timeOf([](int) {
    check(
        aclrtLaunchKernelWithHostArgs(reinterpret_cast<void *>(nothing), 1, nullptr, nullptr, nullptr, 0, nullptr, 0));
  });
  const double hit = timeOf([&](int) { add(0); });
  const double miss = timeOf([&](int number) { add(number + 1); });
  std::printf("both phases of aclnnAdd: a hit %.2f us, a miss %.2f us; queueing an empty launch %.2f us\n", hit, miss,
              launch);
  std::printf("before the launch: a hit %.2f us (at most 2), %.3f of a miss (at most 0.2)\n", hit - launch,
              (hit - launch) / (miss - launch));

  std::for_each(alphas.begin(), alphas.end(), aclDestroyScalar);
  std::for_each(tensors, tensors + 3, aclDestroyTensor);
  std::for_each(memory, memory + 3, aclrtFree);
}
