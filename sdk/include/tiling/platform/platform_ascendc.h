// The cores and memories of the chip, for tiling.
#pragma once

#include <cstdint>

namespace fe {
class PlatFormInfos;
}

#pragma GCC visibility push(default)
namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class SocVersion { ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, RESERVED_VERSION = 99999 };

// A process has one chip, which every object of this class describes.
class PlatformAscendC {
public:
  explicit PlatformAscendC(fe::PlatFormInfos *) {}

  SocVersion GetSocVersion() const;
  uint32_t GetCoreNumAic() const;
  uint32_t GetCoreNumAiv() const;
  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  // 0 for L2, which the virtual NPU does not have.
  void GetCoreMemSize(const CoreMemType &memory, uint64_t &bytes) const;
  // What the vendor's libraries want at the start of workspace 0.
  uint32_t GetLibApiWorkSpaceSize() const { return 16 * 1024 * 1024; }

  // The blocks that give each of `slices` a vector core.
  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cubeCores, uint32_t vectorCores) const {
    const uint32_t ratio = cubeCores == 0 || vectorCores < cubeCores ? 1 : vectorCores / cubeCores;
    return (slices + ratio - 1) / ratio;
  }
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cubeCores, uint32_t vectorCores) const {
    return CalcTschNumBlocks(slices, cubeCores, vectorCores);
  }
};

class PlatformAscendCManager {
public:
  static PlatformAscendC *GetInstance(const char * = nullptr) {
    static PlatformAscendC platform(nullptr);
    return &platform;
  }
};

} // namespace platform_ascendc
#pragma GCC visibility pop
