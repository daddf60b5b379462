#include "bridge/CurrentCore.h"

#include "device/Fiber.h"
#include "pipewright/bridge.h"

#include <cstdio>
#include <cstdlib>

namespace pw::bridge {

CurrentCore::CurrentCore(device::Core &core, CurrentLaunch &launch) : core(core), launch(launch) {
  device::fiberLocal() = this;
}
CurrentCore::~CurrentCore() { device::fiberLocal() = nullptr; }

CurrentCore *CurrentCore::find() { return static_cast<CurrentCore *>(device::fiberLocal()); }

CurrentCore &CurrentCore::get(const char *what) {
  if (CurrentCore *current = find())
    return *current;
  std::fflush(nullptr);
  std::fprintf(stderr, "pipewright: error: %s runs on a core only; launch its kernel with <<<>>> or through ACL\n",
               what);
  std::_Exit(EXIT_FAILURE);
}

int64_t ask(Query query) {
  const CurrentCore &current = CurrentCore::get("asking for a core's index or count");
  const device::Core &core = current.core;
  const bool isCube = core.kind() == CoreKind::Cube;
  switch (query) {
  case Query::BlockIndex:
    return int64_t{core.blockIndex()} + current.launch.blockOffset;
  case Query::BlockCount:
    return core.blockCount();
  case Query::VectorIndex:
    return core.vectorIndex();
  case Query::VectorCount:
    return isCube ? 1 : core.vectorCount();
  case Query::IsCubeCore:
    return isCube;
  case Query::DynamicUbBytes:
    return current.launch.dynamicUbBytes;
  }
  return 0;
}

Registers &registers() { return CurrentCore::get("a call that sets a mode").state<Registers>(); }

int nextEventId(int fromPipe, int toPipe) {
  struct EventsMade : PerPipe<PerPipe<uint8_t>> {};
  auto &made = CurrentCore::get("an Event").state<EventsMade>();
  return made[static_cast<Pipe>(fromPipe)][static_cast<Pipe>(toPipe)]++ % kEventIdCount;
}

} // namespace pw::bridge
