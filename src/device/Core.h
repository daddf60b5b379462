// One core, as the kernel that runs on it sees it: who it is, where it is, and its synchronization.
// Work on memory goes through `Instruction`.
#pragma once

#include "device/Device.h"

namespace pw::device {

struct CoreState;

// Who meets at an FFTS flag. Numbered as in hardware.
enum class CrossCoreMode : uint8_t {
  // The counter of each core of this kind on the device rises when all of them have set.
  AllOfKind,
  // Likewise for the vector cores of this block.
  VectorPair,
  // The cube core's set reaches both vector cores; its own counter rises when both of them have set.
  CubeAndVectors,
};

class Core {
public:
  explicit Core(CoreState &state) : self(state) {}
  Core(const Core &) = delete;
  Core &operator=(const Core &) = delete;

  Device &device() const;
  Arch arch() const;
  CoreId id() const;
  CoreKind kind() const { return id().kind(); }
  unsigned blockIndex() const { return id().blockInRank(); }
  unsigned blockCount() const;
  // 0 or 1 among the vector cores of the block; 0 on the cube core.
  unsigned vectorIndex() const { return kind() == CoreKind::Cube ? 0 : id().slot - 1; }
  // How many vector cores of each block take part.
  unsigned vectorCount() const;
  // The cores of this block; null for one that takes no part. They may have ended or not yet begun.
  Core *cubeCore() const;
  Core *vectorCore(unsigned index) const;

  // Names the instruction that comes next, and counts a step.
  void at(const Site &site);
  const Site &site() const;
  // Call `nextTrip` at the top of every trip, the first included; it counts a step.
  void enterLoop();
  void nextTrip();
  void leaveLoop();

  // A finding at the current site, to which the core and the iteration are added. Each kind is kept once for a site.
  void report(FindingKind kind, const std::string &message, Severity severity = Severity::Error);
  // Reports an error and ends the launch.
  [[noreturn]] void fail(FindingKind kind, const std::string &message);

  void setFlag(Pipe from, Pipe to, int64_t id);
  void waitFlag(Pipe from, Pipe to, int64_t id);
  // Takes `Pipe::All` too.
  void barrier(Pipe pipe);
  // `get_buf` and `rls_buf`. A get in mode 1 does not block.
  void getBuffer(Pipe pipe, int64_t id, bool blocks);
  void releaseBuffer(Pipe pipe, int64_t id);

  // FFTS counters. On A3 a wait holds back all later work, whatever `pipe` is; on A5 only that of `pipe`.
  // A wait lets other cores run, so that the data it waits for is there when it returns.
  void setCrossCore(Pipe pipe, CrossCoreMode mode, int64_t id);
  void waitCrossCore(Pipe pipe, int64_t id);
  // A5's one-to-one counters. The cube core's ids 0-15 pair with vector core 0, and 16-31 with 0-15 of vector core 1.
  // A set for a vector core that takes no part is dropped.
  void setIntraBlock(Pipe pipe, int64_t id);
  void waitIntraBlock(Pipe pipe, int64_t id);

  // Signals through words of global memory, which are atomic and bypass the scalar cache.
  // `notify` returns the word for the caller to change; whoever polls it then follows all earlier work of `pipe`.
  std::byte *notify(Pipe pipe, const GlobalRegion &word);
  // The same for a word that a scalar store has changed already.
  void publish(const std::byte *word);
  // Lets other cores run until `isDone`, which reads `words`. It is a deadlock if none of them can.
  void poll(const GlobalRegion &words, const std::function<bool()> &isDone);
  // Looks once, after giving other cores a turn.
  bool test(const GlobalRegion &words, const std::function<bool()> &isDone);

  // Starts a copy between two runs of equal length, on a vector core's SDMA queue. Returns what names it to
  // `awaitCopies`.
  Epoch startCopy(const GlobalRegion &dst, const GlobalRegion &src);
  // Waits for that copy and for those before it.
  void awaitCopies(Epoch last);

  // dcci: starts to write back, and drops, the scalar cache's line at `address`, or with null all its lines.
  void flushScalarCache(const void *address = nullptr);
  // dsb: waits for those write-backs.
  void awaitWriteBacks();

  // For the device's own use.
  CoreState &state() const { return self; }

private:
  CoreState &self;
};

} // namespace pw::device
