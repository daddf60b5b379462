#include "device/Core.h"

#include "device/Bounds.h"
#include "device/Launch.h"

#include <cstring>

namespace pw::device {
namespace {

bool awaitWords(CoreState &core, Stall reason, const GlobalRegion &words, const std::function<bool()> &isDone) {
  std::vector<Access> accesses;
  resolve(core, AccessKind::Read, "signal", words, accesses);
  if (!accesses.empty())
    core.polled = accesses.front();
  core.isPolling = true;
  core.stall(reason, isDone);
  core.isPolling = false;
  if (!isDone())
    return false;
  for (const Access &access : accesses)
    for (int64_t index = 0; index < access.bytes.count; ++index) {
      const ByteRange run = runOf(access.bytes, index);
      core.launch.crossCore.acquire(core, access.buffer->data() + run.begin, access.buffer->data() + run.end);
    }
  return true;
}

Core *handleOf(CoreState *core) { return core ? &core->handle : nullptr; }

} // namespace

Device &Core::device() const { return self.launch.device; }
Arch Core::arch() const { return self.launch.arch; }
CoreId Core::id() const { return self.id; }
unsigned Core::blockCount() const { return self.launch.blockCount; }
unsigned Core::vectorCount() const { return self.launch.vectorCount; }
Core *Core::cubeCore() const { return handleOf(self.block.coreAt(0)); }

Core *Core::vectorCore(unsigned index) const {
  return index < vectorCount() ? handleOf(self.block.coreAt(index + 1)) : nullptr;
}

void Core::at(const Site &site) {
  self.site = &site;
  self.launch.countStep(self);
}

const Site &Core::site() const { return *self.site; }

void Core::enterLoop() {
  // The first trip wraps this to 0.
  if (Iteration &loops = self.iteration; ++loops.depth <= Iteration::kKeptDepth)
    loops.trips[loops.depth - 1] = UINT32_MAX;
}

void Core::nextTrip() {
  if (Iteration &loops = self.iteration; loops.depth != 0 && loops.depth <= Iteration::kKeptDepth)
    ++loops.trips[loops.depth - 1];
  self.launch.countStep(self);
}

void Core::leaveLoop() { --self.iteration.depth; }

void Core::report(FindingKind kind, const std::string &message, Severity severity) {
  self.report(kind, message, severity);
}

void Core::fail(FindingKind kind, const std::string &message) { self.fail(kind, message); }

void Core::setFlag(Pipe from, Pipe to, int64_t id) { self.flags.set(from, to, id); }
void Core::waitFlag(Pipe from, Pipe to, int64_t id) { self.flags.wait(from, to, id); }
void Core::getBuffer(Pipe pipe, int64_t id, bool blocks) { self.locks.get(pipe, id, blocks); }
void Core::releaseBuffer(Pipe pipe, int64_t id) { self.locks.release(pipe, id); }

void Core::barrier(Pipe pipe) {
  const Origin origin = self.issue();
  if (pipe != Pipe::All && (!pipesOf(kind()).contains(pipe) || isSelfOrdered(pipe, arch())))
    report(FindingKind::IllegalSync,
           text({"a ", nameOf(kind()), " core of ", nameOf(arch()), " has no barrier for ", pipe}), Severity::Warning);
  else
    self.pipes.barrier(pipe, origin);
}

void Core::setCrossCore(Pipe pipe, CrossCoreMode mode, int64_t id) { self.launch.crossCore.set(self, pipe, mode, id); }
void Core::waitCrossCore(Pipe pipe, int64_t id) { self.launch.crossCore.wait(self, pipe, id); }
void Core::setIntraBlock(Pipe pipe, int64_t id) { self.launch.crossCore.setIntraBlock(self, pipe, id); }
void Core::waitIntraBlock(Pipe pipe, int64_t id) { self.launch.crossCore.waitIntraBlock(self, pipe, id); }

std::byte *Core::notify(Pipe pipe, const GlobalRegion &word) {
  std::byte *address = Instruction(*this, pipe).atomicAdd("signal", word);
  self.launch.crossCore.release(self, pipe, address);
  return address;
}

void Core::publish(const std::byte *word) { self.launch.crossCore.release(self, Pipe::S, word); }

void Core::poll(const GlobalRegion &words, const std::function<bool()> &isDone) {
  awaitWords(self, Stall::Blocked, words, isDone);
}

bool Core::test(const GlobalRegion &words, const std::function<bool()> &isDone) {
  return awaitWords(self, Stall::AwaitsData, words, isDone);
}

Epoch Core::startCopy(const GlobalRegion &dst, const GlobalRegion &src) {
  if (kind() != CoreKind::Vector)
    fail(FindingKind::InvalidOperand, "only a vector core starts an asynchronous copy");
  {
    Instruction copy(*this, Pipe::Mte2);
    self.instruction.work.traits.isAsync = true;
    const std::byte *from = copy.read("src", src);
    copy.continueOn(Pipe::Mte3);
    std::memmove(copy.write("dst", dst), from, std::max<int64_t>(src.length, 0));
  }
  return self.copies.emplace_back(self.issue()).issued;
}

void Core::awaitCopies(Epoch last) {
  while (!self.copies.empty() && self.copies.front().issued <= last) {
    Clock done;
    done.advance(asyncLaneOf(id()), self.copies.front().issued);
    self.pipes.learn(done);
    self.copies.pop_front();
  }
}

void Core::flushScalarCache(const void *address) { self.launch.scalarCaches.flush(self.id, address); }
void Core::awaitWriteBacks() { self.launch.scalarCaches.finishWriteBacks(self.id); }

} // namespace pw::device
