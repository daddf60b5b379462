#include "plan/AddressChecks.h"

#include "dialect/Effects.h"
#include "dialect/FifoOps.h"
#include "dialect/SourceNames.h"
#include "dialect/Values.h"
#include "plan/TileAddresses.h"

#include "dialect/TileOps.h"
#include <llvm/Support/FormatVariadic.h>

namespace pw {
namespace {

using Kind = AddressFault::Kind;

constexpr size_t kMostErrors = 20;

std::string nameOrDefault(Value value) {
  const std::string name = sourceNameOf(value);
  return name.empty() ? "the buffer" : name;
}

class FaultFinder {
public:
  FaultFinder(func::FuncOp function, std::vector<AddressFault> &faults) : arch(archOf(function)), faults(faults) {}

  void visit(Operation *op) {
    addresses.add(op);
    if (const std::optional<Allocation> allocation = asAllocation(op)) {
      const std::optional<int64_t> start = constantOf(allocation->address());
      if (start && checkBounds(op, allocation->memory(), *start, allocation->leastBytes()) && !allocation->isWindow())
        checkAlignment(op, allocation->memory(), *start);
    } else if (auto assign = dyn_cast<AssignOp>(op)) {
      const TileBufType tile = assign.getType();
      if (const auto start = constantOf(assign.getAddr());
          start && checkBounds(op, tile.getMemory(), *start, touchableBytesOf(tile)))
        checkAlignment(op, tile.getMemory(), *start);
    } else if (auto reserved = dyn_cast<ReserveBufferOp>(op)) {
      if (const auto base = reserved.getBase();
          base && checkBounds(op, reserved.getLocation(), *base, reserved.getSize()))
        checkAlignment(op, reserved.getLocation(), *base);
    } else if (auto instr = dyn_cast<InstrOp>(op)) {
      for (const Value operand : op->getOperands())
        if (isTileLike(operand))
          checkWindow(instr, operand);
    }
  }

private:
  bool checkBounds(Operation *op, Memory memory, int64_t start, int64_t bytes) {
    const int64_t capacity = capacityOf(memory, arch);
    if (start >= 0 && bytes <= capacity - start)
      return true;
    const std::string name = nameOrDefault(op->getResult(0));
    // Neither term is negative, so the unsigned sum is exact.
    const uint64_t excess = static_cast<uint64_t>(start) + bytes - capacity;
    faults.push_back({Kind::OutOfBounds, op,
                      start < 0 ? llvm::formatv("{0} has the negative address {1}", name, start).str()
                                : llvm::formatv("{0} ends {1} bytes past the end of {2}: it has {3} bytes at address "
                                                "{4}, and {5} has {6}",
                                                name, excess, describe(memory), bytes, start, nameOf(arch), capacity)
                                      .str()});
    return false;
  }

  void checkAlignment(Operation *op, Memory memory, int64_t start) {
    if (start % alignmentOf(memory) != 0)
      faults.push_back({Kind::Misaligned, op,
                        llvm::formatv("{0} is misaligned: address {1} in {2} must be a multiple of {3}",
                                      nameOrDefault(op->getResult(0)), start, describe(memory), alignmentOf(memory))});
  }

  void checkWindow(InstrOp instr, Value tile) {
    const TileAddress *address = addresses.of(tile);
    if (!address)
      return;
    // Any other allocation is aligned, or at fault itself.
    const std::optional<int64_t> offset = address->allocation.isWindow() ? address->start() : address->offset;
    const Memory memory = address->allocation.memory();
    const int64_t skew = llvm::mod(offset.value_or(0), alignmentOf(memory));
    // The scalar unit reaches any element.
    const auto needsAlignment = [&](const Touch &touch) { return touch.operand == tile && touch.pipe != Pipe::S; };
    if (skew == 0 || llvm::none_of(effectsOf(instr, arch).touches, needsAlignment) || !reported.insert(tile).second)
      return;
    faults.push_back({Kind::Misaligned, instr,
                      llvm::formatv("{0} is misaligned: it starts {1} bytes past a {2}-byte boundary of {3}",
                                    nameOrDefault(tile), skew, alignmentOf(memory), describe(memory)),
                      tile.getDefiningOp()});
  }

  TileAddresses addresses;
  Arch arch;
  std::vector<AddressFault> &faults;
  DenseSet<Value> reported;
};

} // namespace

std::vector<AddressFault> findAddressFaults(ModuleOp module) {
  std::vector<AddressFault> faults;
  for (func::FuncOp function : module.getOps<func::FuncOp>()) {
    FaultFinder finder(function, faults);
    function.walk([&](Operation *op) { finder.visit(op); });
  }
  return faults;
}

LogicalResult checkAddresses(ModuleOp module) {
  const std::vector<AddressFault> faults = findAddressFaults(module);
  for (const AddressFault &fault : ArrayRef(faults).take_front(kMostErrors)) {
    InFlightDiagnostic error = emitError(fault.op->getLoc(), fault.message);
    if (fault.window)
      error.attachNote(fault.window->getLoc()) << "the window is made here";
  }
  if (faults.size() > kMostErrors)
    emitError(faults[kMostErrors].op->getLoc()) << faults.size() - kMostErrors << " more bad addresses start here";
  return success(faults.empty());
}

} // namespace pw
