// The JSON file that lies beside each kernel binary.
#pragma once

#include "oplib/package/Call.h"
#include "oplib/package/Files.h"

#include <map>
#include <set>

namespace pw::oplib {

inline constexpr size_t kMostWorkspaces = 64;
inline constexpr size_t kMostTilingBytes = size_t{800} * 1024;

enum class Magic : uint8_t { AiCore, Cube, Vector };

// Numbered as in profiles.
enum class TaskType : uint8_t { AiCore = 0, Aiv = 2, MixAic = 4, MixAiv = 5 };
StringRef nameOf(TaskType type);

struct Task {
  TaskType type = TaskType::AiCore;
  // Vector cores for each cube core.
  unsigned ratio = 0;

  bool operator==(const Task &) const = default;
};

// What an argument is filled with before the launch.
struct InitialValue {
  ge::DataType type = ge::DT_FLOAT;
  // One element, in the low bytes.
  uint64_t bits = 0;
};

// The start of workspace 0, where a kernel leaves what it prints and asserts.
struct DebugBuffer {
  bool asserts = false;
  bool prints = false;
  uint64_t bytes = 0;

  bool operator==(const DebugBuffer &) const = default;
};

// What tiling gives other kernels.
struct StaticLaunch {
  uint32_t blocks = 0;
  std::vector<uint64_t> workspaceSizes;
  uint32_t dynamicUbBytes = 0;
  bool foldsLists = false;
  std::string implMode;
};

struct KernelInfo {
  Path path;
  Path binaryPath() const { return Path(path).replace_extension(".o"); }
  std::string sha256;

  std::optional<std::string> kernelName;
  // The entry point of each tiling key, if the file has a list of them.
  std::optional<std::map<uint64_t, std::string>> entryPoints;
  std::string entryPointOf(uint64_t tilingKey) const;
  std::string magicName;
  Magic magic = Magic::AiCore;
  std::string coreType;
  bool syncsAcrossCores = false;
  uint32_t scheduleMode = 0;
  std::set<uint64_t> mixKeys;
  Task taskOf(uint64_t tilingKey) const;
  Task usualTask;
  std::map<uint64_t, Task> tasksByKey;

  // How many the kernel takes, if it says.
  std::optional<size_t> workspaceCount;
  bool hasWorkspace() const { return workspaceCount || !mixKeys.empty(); }
  // By the number of the argument.
  std::map<size_t, InitialValue> initialValues;
  bool checksBounds = false;
  uint64_t originalTilingBytes = 0;
  DebugBuffer debugBuffer;
  std::string compileInfo;
  std::optional<StaticLaunch> staticLaunch;
};

// As the field of that name has it.
std::string sha256Of(StringRef binary);

KernelInfo readKernelInfo(const Path &path);
KernelInfo readStaticKernelInfo(const Path &path);

} // namespace pw::oplib
