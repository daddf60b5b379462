// One instruction of an API. Beyond what `device::Instruction` does for each access, it holds a tensor to its own size,
// notices one that has been freed, and adds the sync that the vendor's compiler would.
#pragma once

#include "ascendc/core/Api.h"
#include "device/Instruction.h"
#include "isa/Grid.h"

namespace pw::ascendc {

using device::AccessKind;
using isa::Grid;

// Where the runs of an access lie in a dense grid, in bytes.
struct GridBytes {
  int64_t offset = 0;
  int64_t pitch = 0;
};

// What `Operation` checks of each access, for an instruction that runs through `isa::Execution` instead.
void checkAccess(const Api &api, AccessKind kind, std::string_view name, const Local &tensor, StridedBytes bytes);

class Operation {
public:
  Operation(const Api &api, Pipe pipe);
  ~Operation();
  Operation(const Operation &) = delete;
  Operation &operator=(const Operation &) = delete;

  // `bytes` count from the tensor's start. Names must be literals. Alignment is left to the API's checks.
  std::byte *access(AccessKind kind, std::string_view name, const Local &tensor, StridedBytes bytes);
  std::byte *access(AccessKind kind, std::string_view name, const device::GlobalRegion &region);

  // A row for each run. The result may show later writes.
  Grid read(std::string_view name, const Local &tensor, Element element, StridedBytes bytes);
  Grid read(std::string_view name, const Global &tensor, Element element, StridedBytes bytes);
  void readInto(std::string_view name, const Local &tensor, StridedBytes bytes, Grid &values, GridBytes to);

  // The rows lie `pitch` bytes apart.
  void write(std::string_view name, const Local &tensor, const Grid &rows, int64_t offset = 0, int64_t pitch = 0);
  void writeFrom(std::string_view name, const Local &tensor, StridedBytes bytes, const Grid &values, GridBytes from);
  // In the core's atomic mode.
  void write(std::string_view name, const Global &tensor, const Grid &rows, int64_t offset = 0, int64_t pitch = 0);

  // The first `bytes` become undefined.
  void useScratch(std::string_view name, const Local &tensor, int64_t bytes);
  // Likewise in the part of UB that the vendor's library keeps for itself on A2 and A3.
  void useLibraryScratch(int64_t bytes);

  const Api &api;
  device::Instruction scope;

private:
  void writeRows(std::byte *to, StridedBytes bytes, isa::SourceRows from, const std::byte *marks);
  void copyIn(const std::byte *from, StridedBytes bytes, Grid &values, GridBytes to);

  Pipe pipe;
  bool changesGlobalMemory = false;
  // Null where the compiler adds nothing.
  AutomaticSync *sync;
};

// Lets other cores run if this one has been reading the same global bytes over and over, as it does while it polls.
void giveWayIfPolling(const Api &api, const std::byte *start, int64_t length);

} // namespace pw::ascendc
