#include "isa/instructions/LibraryOnly.h"

#include <algorithm>

namespace pw::isa {

static std::vector<Instruction> sortedInstructions() {
  Table table;
  for (const auto addFamily :
       {addElementwise, addConversion, addBroadcasts, addReductions, addRearrangements, addGathers, addTableAccesses,
        addSorting, addQuantization, addRandom, addGlobalTransfers, addLocalTransfers, addMatrix, addScalarAccesses,
        addFifoTransfers, addCommunication, addFusedArithmetic, addConvolution})
    addFamily(table);
  std::ranges::sort(table.instructions, {}, &Instruction::mnemonic);
  return std::move(table.instructions);
}

const Instruction *findInstruction(std::string_view mnemonic) {
  static const std::vector<Instruction> instructions = sortedInstructions();
  const auto found = std::ranges::lower_bound(instructions, mnemonic, {}, &Instruction::mnemonic);
  return found != instructions.end() && found->mnemonic == mnemonic ? &*found : nullptr;
}

} // namespace pw::isa
