// Kernels that were built for one set of shapes and values, and need no tiling.
//
//   Conv/d=0,p=2/1,2,(20,4)/_/3,2,(2),[3,1c]/0,2,(5),(5)/[1,1]/3f4ccccd
//
// A key has a part for each input and output: type, format and shapes, or `_` for none, then the values of an input
// that the kernel depends on. Attributes follow. Values are the bits of a number, or a text backwards, in hexadecimal.
#pragma once

#include "oplib/package/BinaryConfig.h"

namespace pw::oplib {

struct CoreCounts {
  int64_t cube = 0;
  int64_t vector = 0;

  bool operator==(const CoreCounts &) const = default;
};

class StaticKernels {
public:
  StaticKernels() = default;
  // `folder` is `static_kernel/ai_core`, and `index` the operator's member of its `binary_info_config.json`.
  StaticKernels(const Field &index, const Path &folder);

  bool empty() const { return entries.empty(); }
  // Nothing if the call depends on values that are on the device.
  std::optional<SimplifiedKey> keyOf(const Call &call) const;
  // The JSON file of the kernel that serves the call.
  std::optional<Path> find(const Call &call, CoreCounts cores) const;

private:
  struct Entry {
    std::vector<SimplifiedKey> keys;
    // Nothing if it serves any.
    std::optional<CoreCounts> cores;
    Path kernelJson;
  };

  std::vector<Entry> entries;
  std::vector<uint64_t> valueInputs;
  ImplModes offeredModes;
};

} // namespace pw::oplib
