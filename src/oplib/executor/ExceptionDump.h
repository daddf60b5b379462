// What is kept of a launch, to be printed if its kernel fails.
#pragma once

#include "acl/KernelRun.h"

namespace pw::oplib {

struct ExceptionDump : acl::FaultNote {
  std::string text(std::span<const std::byte> arguments) const override;

  std::string operatorName;
  std::string binaryStem;
  std::string magic;
  uint32_t blocks = 0;
  uint64_t tilingKey = 0;
  std::string tilingBytes;
  // Only of a kernel that asserts.
  std::vector<uint64_t> sizeRecord;
};

} // namespace pw::oplib
