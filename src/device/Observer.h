// What the device publishes: each piece of work, when its pipe may start it. Race detection is one observer.
#pragma once

#include "device/GlobalMemory.h"
#include "device/Site.h"
#include "target/Memory.h"

namespace pw::device {

class Clock;
class Core;

enum class AccessKind : uint8_t {
  Read,
  Write,
  // Reads, then writes.
  Update,
  // Writes, then reads, and leaves nothing of use.
  Scratch,
  AtomicAdd,
};

struct Access {
  // Text that outlives the launch.
  std::string_view operand;
  AccessKind kind = AccessKind::Read;
  Memory memory = Memory::Gm;
  // For a local memory, the slot of the core that has it.
  uint8_t owner = 0;
  const Buffer *buffer = nullptr;
  // From the start of the memory or buffer. Never empty, and its runs ascend with gaps between them.
  StridedBytes bytes;
};

struct MatmulShape {
  int32_t m = 0;
  int32_t k = 0;
  int32_t n = 0;
  int32_t factorBytes = 0;
};

// What sets some work apart when it meets other work.
struct WorkTraits {
  MatmulShape matmul;
  bool usesUnitFlag = false;
  bool usesScratch = false;
  // The scalar unit only starts it, and no flag or barrier waits for it.
  bool isAsync = false;
  // Its stores to global memory leave every byte as it was.
  bool changesNothing = false;
};

inline std::string_view unitOf(Pipe pipe, const WorkTraits &traits) { return traits.isAsync ? "SDMA" : nameOf(pipe); }

// The part of an instruction that runs on one pipe.
struct Work {
  Origin origin;
  Pipe pipe = Pipe::S;
  Epoch epoch = 0;
  WorkTraits traits;
  // In the pipe's own unit: repeats on V, bytes on the pipes that move data.
  int64_t amount = 0;
  std::vector<Access> accesses;
};

enum class SyncKind : uint8_t { Set, Wait, Barrier };

// A modelled time: with the kernel's sync, and with ideal sync.
struct Stamp {
  double real = 0;
  double ideal = 0;
};

inline Stamp latest(Stamp a, Stamp b) { return {std::max(a.real, b.real), std::max(a.ideal, b.ideal)}; }

// What a timing observer notes at a set, and gets back at the wait.
struct Signal {
  Stamp time;
  Pipe pipe = Pipe::S;
};

struct Sync {
  Origin origin;
  SyncKind kind = SyncKind::Barrier;
  Pipe pipe = Pipe::S;
  // For a set or a wait. A wait that takes several sets gets the latest time.
  Signal *signal = nullptr;
  // Tells a core's event flags apart; null for a flag between cores.
  const void *eventFlag = nullptr;
  // For a wait, the set that ends it; the last of them, if it takes several.
  Origin set;
};

// Each pipe's events come in program order, and a wait comes after its set.
class Observer {
public:
  virtual ~Observer() = default;

  // `known` is the work that is certainly complete when this starts.
  virtual void onWork(const Work &work, const Clock &known) {}
  virtual void onSync(const Sync &sync) {}
  virtual void onBlockEnd(unsigned block) {}

  // These come at once, while the core is still at the instruction, so the observer may report to it.
  virtual void onAccess(Core &core, Pipe pipe, const Access &access) {}
  virtual void onHiddenFlag(Core &core, Pipe from, Pipe to, int64_t id) {}
};

} // namespace pw::device
