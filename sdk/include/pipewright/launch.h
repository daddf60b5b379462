// What the code that `pipewright cc` puts at the top of each kernel calls. Every source gets this header.
#pragma once
#pragma GCC system_header

#include "pipewright/builtins.h"
#include "pipewright/kernel.h"

extern "C" __attribute__((visibility("hidden"))) void *__dso_handle;

namespace pipewright {

// One kernel, as one build of its source has it.
struct Definition {
  const char *name;
  const char *signature;
  const char *parameterNames;
  uint64_t source;
  uint16_t cubeCores;
  uint16_t vectorCores;
  bool isDeclaredMixed;
  bool isHostBuild;
  bool servesCube;
  bool servesVector;
};

template <typename... Parameters>
struct Packing {
  constexpr Packing() {
    constexpr uint32_t sizes[] = {sizeof(Parameters)..., 0};
    constexpr uint32_t alignments[] = {alignof(Parameters)..., 1};
    for (uint32_t index = 0, end = 0; index < sizeof...(Parameters); ++index) {
      parameters[index] = {end + (-end & (alignments[index] - 1)), sizes[index]};
      end = parameters[index].offset + sizes[index];
    }
  }

  KernelParameter parameters[sizeof...(Parameters) + 1];
};

template <typename Tag, typename Signature, Signature *Function>
struct Stub;

template <typename Tag, typename... Parameters, void (*Function)(Parameters...)>
struct Stub<Tag, void(Parameters...), Function> {
  static_assert(!(std::is_reference_v<Parameters> || ...), "a kernel takes its parameters by value");
  static_assert(((std::is_trivially_destructible_v<Parameters> || std::is_trivially_copy_assignable_v<Parameters>) &&
                 ...),
                "a kernel's parameters are copied as bytes, so none can own memory as a string or a vector does");

  // False on a core, where the kernel's body then runs.
  static bool launches(Parameters... arguments) {
    static_cast<void>(&enrollEarly);
    if (!Launch::isPending())
      return false;
    void *addresses[] = {const_cast<void *>(static_cast<const void *>(__builtin_addressof(arguments)))..., nullptr};
    if (!handle)
      enroll();
    Launch::queue(handle, addresses);
    return true;
  }

private:
  static constexpr Packing<Parameters...> kPacking{};
  static inline void *handle = nullptr;

  template <unsigned... Index>
  static void run(const void *packed) {
    if constexpr (sizeof...(Index) < sizeof...(Parameters))
      run<Index..., sizeof...(Index)>(packed);
    else
      Function(*reinterpret_cast<Parameters *>(static_cast<char *>(const_cast<void *>(packed)) +
                                               kPacking.parameters[Index].offset)...);
  }

  // The priority gives it a section that a private build keeps, and puts it before the program's static objects.
  // Within a template, each compiler honours only one way to state it.
#ifdef __clang__
  __attribute__((constructor(200))) static void enrollEarly() { enroll(); }
#else
  struct Enrollment {
    Enrollment() { enroll(); }
  };
  static inline const Enrollment enrollEarly __attribute__((init_priority(200)));
#endif

  static void enroll() {
    const Definition &definition = Tag::definition();
    Kernel kernel;
    kernel.name = definition.name;
    kernel.module = &__dso_handle;
    kernel.source = definition.source;
    kernel.signature = definition.signature;
    kernel.arch = __NPU_ARCH__ == 2201 ? KernelArch::A3 : KernelArch::A5;
    kernel.cubeCores = definition.cubeCores;
    kernel.vectorCores = definition.vectorCores;
    if (definition.isDeclaredMixed)
      kernel.type = kernel.cubeCores > 0 ? KernelType::MixAicMain : KernelType::MixAivMain;
    else
      kernel.type = kernel.cubeCores > 0 ? KernelType::Aic : KernelType::Aiv;
    kernel.parameters = kPacking.parameters;
    kernel.parameterCount = sizeof...(Parameters);
    kernel.parameterNames = definition.parameterNames;
    kernel.cube = definition.servesCube && kernel.cubeCores > 0 ? run<> : KernelEntry();
    kernel.vector = definition.servesVector && kernel.vectorCores > 0 ? run<> : KernelEntry();
    kernel.onHost = definition.isHostBuild ? reinterpret_cast<void (*)()>(Function) : nullptr;
    handle = registerKernel(kernel);
  }
};

} // namespace pipewright
