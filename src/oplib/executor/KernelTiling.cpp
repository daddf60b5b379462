#include "pipewright/kernel_tiling.h"

#include "bridge/CallSites.h"
#include "bridge/CurrentCore.h"
#include "device/Reporter.h"

#include <atomic>
#include <cstring>

using pw::bridge::CurrentCore;

static std::atomic<uint64_t> defaultKey = 0;

void pipewright::setDefaultTilingKey(uint64_t key) { defaultKey = key; }

uint64_t &pipewright::tilingKey() {
  struct Key {
    uint64_t value = defaultKey;
  };
  return CurrentCore::get("TILING_KEY_IS").state<Key>().value;
}

void pipewright::readTiling(void *destination, const void *tiling, uint64_t bytes, const char *file, unsigned line) {
  CurrentCore &current = CurrentCore::get("GET_TILING_DATA");
  const std::span<const std::byte> block = current.launch.arguments;
  const uintptr_t offset = reinterpret_cast<uintptr_t>(tiling) - reinterpret_cast<uintptr_t>(block.data());
  // A program that launches the kernel itself may keep the tiling in any memory.
  if (tiling && (offset > block.size() || bytes <= block.size() - offset)) {
    std::memcpy(destination, tiling, bytes);
    return;
  }
  current.core.at(pw::bridge::siteAt({file, line}, "GET_TILING_DATA"));
  current.core.fail(
      pw::FindingKind::OutOfBounds,
      pw::device::text({"the kernel reads ", bytes, " bytes of tiling data, but the tiling function left ",
                        tiling ? "fewer" : "none"}));
}
