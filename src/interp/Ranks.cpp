#include "interp/Ranks.h"

#include "dialect/InstrOp.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace pw::interp {
namespace {

// pto-isa's CommDeviceContext.
struct Context {
  uint64_t workspace = 0;
  uint64_t workspaceBytes = 0;
  uint32_t rank = 0;
  uint32_t rankCount = 0;
  uint64_t windowBytes = kWindowPitch / 2;
  std::array<uint64_t, kMaxRanks> windowsIn{};
  std::array<uint64_t, kMaxRanks> windowsOut{};
};

Array contextOf(unsigned rank, unsigned rankCount, Element element) {
  const auto context = std::make_shared<Context>(Context{.rank = rank, .rankCount = rankCount});
  for (uint64_t peer = 0; peer < kMaxRanks; ++peer)
    context->windowsIn[peer] = context->windowsOut[peer] = (peer + 1) * kWindowPitch;
  const auto bytes = std::as_bytes(std::span(context.get(), 1));
  return {.element = element, .shape = {std::ssize(bytes) / bytesOf(element)}, .bytes = bytes, .storage = context};
}

// Here and in the functions that it is passed to.
bool isOnlyReadAsScalars(Value pointer, const llvm::StringMap<func::FuncOp> &definitions) {
  llvm::SmallSetVector<Value, 4> reached;
  reached.insert(pointer);
  for (size_t next = 0; next < reached.size(); ++next)
    for (OpOperand &use : reached[next].getUses()) {
      auto call = dyn_cast<func::CallOp>(use.getOwner());
      if (func::FuncOp callee = call ? definitions.lookup(call.getCallee()) : nullptr)
        reached.insert(callee.getArgument(use.getOperandNumber()));
      else if (auto instr = dyn_cast<InstrOp>(use.getOwner()); !instr || !instr.is("load_scalar"))
        return false;
    }
  return true;
}

std::set<unsigned> likelyContextsOf(const Entry &entry) {
  const llvm::StringMap<func::FuncOp> definitions =
      definitionsOf(entry.functions().front()->getParentOfType<ModuleOp>());
  std::set<unsigned> likely, others;
  for (func::FuncOp function : entry.functions())
    for (const BlockArgument parameter : function.getArguments()) {
      const bool isLikely = pointeeOf(parameter) == Element::I64 && isOnlyReadAsScalars(parameter, definitions);
      (isLikely ? likely : others).insert(parameter.getArgNumber());
    }
  std::erase_if(likely, [&](unsigned position) { return others.contains(position); });
  return likely;
}

} // namespace

std::string withRank(StringRef text, unsigned rank) {
  SmallVector<StringRef> parts;
  text.split(parts, "{rank}");
  return llvm::join(parts, std::to_string(rank));
}

Ranks::Ranks(Entry entry, device::GlobalMemory &memory, std::optional<unsigned> count)
    : entry(entry), memory(memory), isGroup(count.has_value()) {
  for (unsigned rank = 0; rank < count.value_or(1); ++rank)
    ranks.emplace_back(entry, memory, isGroup ? std::optional(rank) : std::nullopt);
}

llvm::Expected<unsigned> Ranks::parseRank(StringRef text) const {
  unsigned rank = 0;
  if (text.getAsInteger(10, rank) || rank >= ranks.size())
    return llvm::createStringError("expected a rank from 0 to " + Twine(ranks.size() - 1) + " after '@', but found '" +
                                   text + "'");
  return rank;
}

llvm::Error Ranks::forRanksOf(StringRef key, function_ref<llvm::Error(unsigned, StringRef)> give) {
  if (const auto [parameter, only] = key.split('@'); parameter != key) {
    llvm::Expected<unsigned> rank = parseRank(only);
    return rank ? give(*rank, parameter) : rank.takeError();
  }
  for (unsigned rank = 0; rank < ranks.size(); ++rank)
    if (llvm::Error error = give(rank, key))
      return error;
  return llvm::Error::success();
}

llvm::Error Ranks::set(StringRef key, StringRef value) {
  return forRanksOf(key,
                    [&](unsigned rank, StringRef parameter) { return setOn(rank, parameter, withRank(value, rank)); });
}

llvm::Error Ranks::hold(StringRef key, function_ref<llvm::Expected<Array>(Element)> arrayOf) {
  return forRanksOf(key, [&](unsigned rank, StringRef parameter) { return holdOn(rank, parameter, arrayOf); });
}

llvm::Error Ranks::holdOn(unsigned rank, StringRef key, function_ref<llvm::Expected<Array>(Element)> arrayOf) {
  llvm::Expected<BlockArgument> pointer = ranks[rank].claimPointer(key);
  if (!pointer)
    return pointer.takeError();
  llvm::Expected<Array> array = arrayOf(*pointeeOf(*pointer));
  if (!array)
    return array.takeError();
  ranks[rank].hold(*pointer, *array);
  return llvm::Error::success();
}

llvm::Error Ranks::setOn(unsigned rank, StringRef key, StringRef value) {
  if (value == "context")
    return setContext(rank, key);
  if (value.contains('@') && !isArrayFileName(value))
    return setLoan(rank, key, value);
  if (isArrayFileName(value))
    files.push_back(value.str());
  return ranks[rank].set(key, value);
}

llvm::Error Ranks::setContext(unsigned rank, StringRef key) {
  return holdOn(rank, key, [&](Element element) { return contextOf(rank, ranks.size(), element); });
}

llvm::Error Ranks::setLoan(unsigned rank, StringRef key, StringRef value) {
  auto [buffer, where] = value.split('@');
  const bool isAhead = where.consume_front("+");
  const bool isBehind = !isAhead && where.consume_front("-");
  Loan loan{.borrower = rank};
  if (llvm::Error error = parseRank(where).moveInto(loan.lender))
    return error;
  if (isAhead || isBehind)
    loan.lender = (rank + (isAhead ? loan.lender : ranks.size() - loan.lender)) % ranks.size();
  if (llvm::Error error = ranks[rank].positionOf(buffer).moveInto(loan.position))
    return error;
  // In `peer=peer@1`, rank 1 keeps its own.
  if (loan.lender == rank && llvm::expectedToOptional(ranks[rank].positionOf(key)) == loan.position)
    return llvm::Error::success();
  if (llvm::Error error = ranks[rank].claimPointer(key).moveInto(loan.pointer))
    return error;
  loans.push_back(loan);
  return llvm::Error::success();
}

llvm::Error Ranks::setScalars(StringRef list) {
  for (unsigned rank = 0; rank < ranks.size() && !list.empty(); ++rank) {
    const std::string own = withRank(list, rank);
    if (llvm::Error error = ranks[rank].setScalars(llvm::to_vector(llvm::split(own, ','))))
      return error;
  }
  return llvm::Error::success();
}

llvm::Error Ranks::setDefaults(uint64_t seed) {
  const std::set<unsigned> contexts = isGroup ? likelyContextsOf(entry) : std::set<unsigned>();
  for (unsigned rank = 0; rank < ranks.size(); ++rank) {
    for (const unsigned position : contexts)
      if (!ranks[rank].isGiven(position))
        llvm::cantFail(setContext(rank, std::to_string(position)));
    if (llvm::Error error = ranks[rank].setDefaults(seed))
      return error;
  }
  if (isGroup)
    joinWindows();
  return settleLoans();
}

llvm::Error Ranks::settleLoans() {
  for (const Loan &loan : loans) {
    const auto tensor = ranks[loan.lender].tensors().find(loan.position);
    if (tensor == ranks[loan.lender].tensors().end())
      return llvm::createStringError("parameter " + Twine(loan.pointer.getArgNumber()) + " is to point to parameter " +
                                     Twine(loan.position) + " of rank " + Twine(loan.lender) +
                                     ", which has no buffer of its own");
    ranks[loan.borrower].borrow(loan.pointer, tensor->second);
  }
  return llvm::Error::success();
}

void Ranks::joinWindows() {
  for (auto [rank, parameters] : llvm::enumerate(ranks))
    for (auto &[position, tensor] : parameters.tensors()) {
      const auto [absent, isNew] = ofAbsentRanks.try_emplace(position);
      if (isNew)
        absent->second = Tensor::holding(
            {.element = tensor.element},
            StringRef(tensor.buffer->name()).rsplit('@').first.str() + " of a rank that has none", memory);
      tensor.rank = rank;
      for (Parameters &peer : ranks) {
        const auto theirs = peer.tensors().find(position);
        tensor.onRanks.push_back(theirs == peer.tensors().end() ? &absent->second : &theirs->second);
      }
      tensor.onRanks.push_back(&absent->second);
    }
}

} // namespace pw::interp
