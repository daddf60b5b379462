// The contract between built kernels and the runtime. `pipewright cc` writes the code that uses it, through launch.h.
#pragma once

#include <cstdint>

#pragma GCC visibility push(default)
namespace pipewright {

// A2 and A3 share one model.
enum class KernelArch : uint8_t { A3, A5 };

// Numbered as the vendor's K_TYPE_ values. It is what profiles and the launch layer see; the entries say what runs.
enum class KernelType : uint8_t { AiCore = 1, Aic, Aiv, MixAicMain, MixAivMain, AicRollback, AivRollback };

// Runs on one core, with packed arguments that are aligned to 64 bytes. A fault unwinds it by an exception.
using KernelEntry = void (*)(const void *arguments);

// Where one parameter lies in the packed arguments.
struct KernelParameter {
  uint32_t offset = 0;
  uint32_t bytes = 0;
};

struct Kernel {
  // One that ends in `_7`, `_7_mix_aic` or `_7_mix_aiv` has the tiling key 7; any other has the key 0.
  const char *name = "";
  // These three tell kernels apart: the program or shared object, the source, and the overload or instance.
  const void *module = nullptr;
  uint64_t source = 0;
  const char *signature = "";

  KernelArch arch = KernelArch::A3;
  KernelType type = KernelType::Aiv;
  // In each block.
  uint16_t cubeCores = 0;
  uint16_t vectorCores = 1;
  // Whether a kernel with one kind of core synchronizes across cores.
  bool usesCrossCoreSync = false;

  // They lie as the members of a struct do.
  const KernelParameter *parameters = nullptr;
  uint32_t parameterCount = 0;
  // Separated by commas; findings call buffers by them.
  const char *parameterNames = "";

  KernelEntry cube = nullptr;
  KernelEntry vector = nullptr;
  // The `__global__` function, whose address programs may pass in place of a handle.
  void (*onHost)() = nullptr;
};

// Copies the description, and returns the kernel's `aclrtFuncHandle`. A source may be built once for each kind of core,
// so a kernel may be registered several times, with some of its entries. While a binary is being loaded, it becomes a
// function of that. Unless PIPEWRIGHT_SOC says otherwise, the first kernel chooses the SoC.
void *registerKernel(const Kernel &kernel);

// What stands between `<<<` and `>>>`. While it lives, the thread's next call of a kernel queues that kernel.
class Launch {
public:
  // A number of bytes. Older code passes a null pointer here.
  struct DynamicUb {
    template <typename Number>
    DynamicUb(Number number) : bytes(static_cast<uint64_t>(number)) {}
    DynamicUb(decltype(nullptr)) {}
    DynamicUb(void *) {}

    uint64_t bytes = 0;
  };

  explicit Launch(int64_t blocks, DynamicUb dynamicUb = nullptr, void *stream = nullptr,
                  const char *file = __builtin_FILE(), unsigned line = __builtin_LINE());
  Launch(const Launch &) = delete;
  Launch &operator=(const Launch &) = delete;
  ~Launch();

  static bool isPending();
  // As `<<<>>>` has no result, a refusal is a finding.
  static void queue(void *function, void **arguments);

private:
  int64_t blocks;
  uint64_t dynamicUbBytes;
  void *stream;
  const char *file;
  unsigned line;
  Launch *outer;
};

} // namespace pipewright
#pragma GCC visibility pop
