#include "acl/Board.h"
#include "acl/acl.h"
#include "oplib/package/Names.h"
#include "target/Memory.h"
#include "tiling/platform/platform_ascendc.h"

#include <llvm/ADT/StringSwitch.h>

using pw::Memory;
using pw::acl::board;

int ge::GetSizeByDataType(DataType type) {
  const pw::oplib::TypeFacts *facts = pw::oplib::factsOf(type);
  if (!facts)
    return -1;
  return facts->bits < 8 ? kDataTypeSizeBitOffset + facts->bits : facts->bits / 8;
}

namespace platform_ascendc {

SocVersion PlatformAscendC::GetSocVersion() const {
  if (const std::optional<pw::Arch> arch = board().arch)
    return *arch == pw::Arch::A3 ? SocVersion::ASCEND910B : SocVersion::ASCEND950;
  return llvm::StringSwitch<SocVersion>(pw::oplib::socFolderOf(board().soc.c_str()))
      .Case("ascend910", SocVersion::ASCEND910)
      .Case("ascend310p", SocVersion::ASCEND310P)
      .Case("ascend310b", SocVersion::ASCEND310B)
      .Default(SocVersion::RESERVED_VERSION);
}

uint32_t PlatformAscendC::GetCoreNumAic() const { return board().cores.cube; }
uint32_t PlatformAscendC::GetCoreNumAiv() const { return board().cores.vector; }

void PlatformAscendC::GetCoreMemSize(const CoreMemType &memory, uint64_t &bytes) const {
  using enum CoreMemType;
  constexpr std::pair<CoreMemType, Memory> kMemories[] = {
      {L0_A, Memory::Left}, {L0_B, Memory::Right}, {L0_C, Memory::Acc}, {L1, Memory::Mat},
      {UB, Memory::Vec},    {FB, Memory::Scaling}, {BT, Memory::Bias}};
  bytes = 0;
  for (const auto &[type, local] : kMemories)
    if (type == memory)
      bytes = pw::plannableBytesOf(local, board().arch.value_or(pw::Arch::A3));
  if (int64_t total = 0;
      memory == HBM && aclrtGetDeviceInfo(0, ACL_DEV_ATTR_TOTAL_GLOBAL_MEM_SIZE, &total) == ACL_SUCCESS)
    bytes = total;
}

} // namespace platform_ascendc
