// One core's end of a ring of tiles between a cube core and its vector cores.
#pragma once

#include "pto/common/type.hpp"

namespace pto {

enum TileSplitAxis : uint8_t { TILE_NO_SPLIT, TILE_UP_DOWN, TILE_LEFT_RIGHT, TILE_UP_DOWN_ODD, TILE_LEFT_RIGHT_ODD };
enum Direction : uint8_t { DIR_C2V = 1, DIR_V2C, DIR_BOTH, DIR_V2C_CTRL, DIR_C2V_GM, DIR_V2C_GM, DIR_BOTH_GM };

} // namespace pto

namespace pw::sdk {

// A kernel may take over the flags of a FIFO, and choose the slot and the place in it.
struct Steering : bridge::FifoSide {
  bridge::Fifo *fifo = nullptr;
  // Where the ring of this side starts, which a kernel's own offset includes.
  int ringOffset = 0;
  int subTileIndex = 0;

  void setTileId(int index, int subIndex) {
    tileIndex = index;
    subTileIndex = subIndex;
  }
  int getTileId() const { return tileIndex; }
  int getSubTileId() const { return subTileIndex; }
  void setEntryOffset(int offset) { entryOffset = offset - ringOffset; }
};

struct Producer : Steering {
  void setAllocateStatus(bool isOn) { waits = isOn; }
  void setRecordStatus(bool isOn) { signals = isOn; }
  bool getAllocateStatus() const { return waits; }
  bool getRecordStatus() const { return signals; }
  void allocate(PW_HERE) const { bridge::run(place, "fifo.allocate", {*fifo}); }
  void record(PW_HERE) const { bridge::run(place, "fifo.record", {*fifo}); }
};

struct Consumer : Steering {
  void setWaitStatus(bool isOn) { waits = isOn; }
  void setFreeStatus(bool isOn) { signals = isOn; }
  bool getWaitStatus() const { return waits; }
  bool getFreeStatus() const { return signals; }
  void wait(PW_HERE) const { bridge::run(place, "fifo.wait", {*fifo}); }
  void free(PW_HERE) const { bridge::run(place, "fifo.free", {*fifo}); }
};

} // namespace pw::sdk

namespace pto {

template <int SlotBytes, int Slots, int LocalSlots>
struct RingFIFO {
  static constexpr uint32_t SLOT_SIZE = SlotBytes, SLOT_NUM = Slots, LOCAL_SLOT_NUM = LocalSlots;
};

template <uint8_t FlagBase, uint8_t Way, uint32_t SlotBytes, uint32_t Slots, uint32_t LocalSlots = 2,
          bool IsNoSplit = false, bool UsesUnitFlag = false>
class TPipe : public pw::bridge::Fifo {
public:
  static_assert((Way & DIR_BOTH) != 0, "the virtual NPU has no TPipe of control words");
  static_assert(Slots > 0, "a TPipe needs a slot");

  using RingFiFo = RingFIFO<SlotBytes, Slots, LocalSlots>;
  using Producer = pw::sdk::Producer;
  using Consumer = pw::sdk::Consumer;
  static constexpr bool is_c2v = Way == DIR_C2V, is_v2c = Way == DIR_V2C, is_both = Way == DIR_BOTH;
  static constexpr uint32_t SyncPeriod = Slots <= 2 ? Slots : Slots / 2;

  static constexpr bool shouldWaitFree(uint32_t entry) { return entry >= Slots && entry % SyncPeriod == 0; }
  static constexpr bool shouldNotifyFree(uint32_t entry) { return (entry + 1) % SyncPeriod == 0; }
  static constexpr uint32_t countPendingFreeCredits(uint32_t entries) {
    return (entries / SyncPeriod) - (entries > Slots ? ((entries - 1) / SyncPeriod) - ((Slots - 1) / SyncPeriod) : 0);
  }

  TPipe(const volatile void *ring, uint32_t inVec, uint32_t inMat, PW_HERE) : Fifo{{}, &prod, &cons}, opened(place) {
    prod.fifo = cons.fifo = this;
    if (is_both)
      (pw::bridge::ask(pw::bridge::Query::IsCubeCore) != 0 ? cons.ringOffset : prod.ringOffset) = Slots * SlotBytes;
    pw::bridge::run(place, "open_fifo",
                    {*this,
                     Way & DIR_BOTH,
                     FlagBase,
                     int64_t{SlotBytes},
                     int64_t{Slots},
                     int64_t{LocalSlots},
                     IsNoSplit,
                     UsesUnitFlag,
                     Way >= DIR_C2V_GM,
                     {ring, pw::bridge::Element::U8},
                     int64_t{inVec},
                     int64_t{inMat}});
  }
  TPipe(const TPipe &) = delete;
  TPipe &operator=(const TPipe &) = delete;
  // It waits for the consumer, and a deadlock there unwinds the kernel.
  ~TPipe() noexcept(false) { pw::bridge::run(opened, "close_fifo", {*this}); }

  Producer prod;
  Consumer cons;

private:
  pw::bridge::Place opened;
};

} // namespace pto
