#include "interp/Entry.h"

#include "dialect/CallGraph.h"
#include "dialect/FifoOps.h"
#include "dialect/InstrOp.h"
#include "dialect/KernelEntry.h"
#include "dialect/Sections.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>

namespace pw::interp {
namespace {

using Definitions = llvm::StringMap<func::FuncOp>;

constexpr StringRef kCubeSuffix = "_aic";
constexpr StringRef kVectorSuffix = "_aiv";

// The kinds that the function and its callees declare or, without that, have tiles on.
EnumSet<CoreKind> coresOf(func::FuncOp root, const Definitions &definitions) {
  EnumSet<CoreKind> cores;
  llvm::SmallSetVector<func::FuncOp, 8> reached;
  reached.insert(root);
  for (size_t next = 0; next < reached.size(); ++next) {
    func::FuncOp function = reached[next];
    if (const std::optional<CoreKind> declared = declaredCoreOf(function)) {
      cores.insert(*declared);
      continue;
    }
    function.walk([&](Operation *op) {
      if (auto call = dyn_cast<func::CallOp>(op); call && definitions.contains(call.getCallee()))
        reached.insert(definitions.at(call.getCallee()));
      if (const std::optional<CoreKind> kind = sectionCoreOf(op))
        cores.insert(*kind);
      for (const Type type : op->getOperandTypes())
        if (auto tile = dyn_cast<TileBufType>(type); tile && llvm::isa<InstrOp>(op))
          cores.insert(ownerOf(tile.getMemory()));
    });
  }
  return cores;
}

std::optional<Entry> pairNamed(StringRef name, const Definitions &definitions) {
  if (!definitions.contains(name) || name.consume_back(kCubeSuffix) || name.consume_back(kVectorSuffix)) {
    Entry pair{definitions.lookup((name + kCubeSuffix).str()), definitions.lookup((name + kVectorSuffix).str())};
    if (pair.cube && pair.vector)
      return pair;
  }
  return std::nullopt;
}

Entry entryOf(func::FuncOp function, const Definitions &definitions) {
  if (const std::optional<Entry> pair = pairNamed(function.getName(), definitions))
    return *pair;
  const EnumSet<CoreKind> cores = coresOf(function, definitions);
  if (cores.contains(CoreKind::Cube) && cores.contains(CoreKind::Vector))
    return {function, function};
  const func::FuncOp peer = definitions.lookup(fifoPeerOf(function));
  return cores.contains(CoreKind::Cube) ? Entry{function, peer} : Entry{peer, function};
}

// Those marked as entries; without any, those that no other function calls, and the public ones first.
SmallVector<func::FuncOp> kernelsOf(ModuleOp module, const Definitions &definitions) {
  const CallGraph calls(module);
  const auto rankOf = [&](func::FuncOp function) {
    return std::tuple(isKernelEntry(function), !calls.isCalledByOthers(function), function.isPublic());
  };
  SmallVector<func::FuncOp> best;
  for (const auto &[name, function] : definitions) {
    if (!best.empty() && rankOf(function) > rankOf(best.front()))
      best.clear();
    if (best.empty() || rankOf(function) == rankOf(best.front()))
      best.push_back(function);
  }
  return best;
}

std::string listOf(ArrayRef<func::FuncOp> functions) {
  constexpr size_t kMostNames = 20;
  auto names = llvm::map_to_vector(functions, [](func::FuncOp function) { return function.getName(); });
  llvm::sort(names);
  return llvm::join(ArrayRef(names).take_front(kMostNames), ", ") + (names.size() > kMostNames ? ", ..." : "");
}

} // namespace

SmallVector<func::FuncOp, 2> Entry::functions() const {
  if (!cube || !vector || cube == vector)
    return {cube ? cube : vector};
  return {cube, vector};
}

StringRef Entry::name() const {
  SmallVector<func::FuncOp, 2> both = functions();
  StringRef base = both.front().getName();
  const bool isPair = base.consume_back(kCubeSuffix) && both.back().getName() == (base + kVectorSuffix).str();
  return isPair ? base : both.front().getName();
}

Definitions definitionsOf(ModuleOp module) {
  Definitions definitions;
  for (func::FuncOp function : module.getOps<func::FuncOp>())
    if (!function.isDeclaration())
      definitions.try_emplace(function.getName(), function);
  return definitions;
}

SmallVector<Entry> findEntries(ModuleOp module) {
  const Definitions definitions = definitionsOf(module);
  auto entries = llvm::map_to_vector(kernelsOf(module, definitions),
                                     [&](func::FuncOp kernel) { return entryOf(kernel, definitions); });
  llvm::sort(entries, [](const Entry &a, const Entry &b) { return a.name() < b.name(); });
  entries.erase(llvm::unique(entries, [](const Entry &a, const Entry &b) { return a.name() == b.name(); }),
                entries.end());
  return entries;
}

llvm::Expected<Entry> findEntry(ModuleOp module, StringRef name) {
  const Definitions definitions = definitionsOf(module);
  if (definitions.empty())
    return llvm::createStringError("there is no function to run");
  name.consume_front("@");
  if (const func::FuncOp named = definitions.lookup(name))
    return entryOf(named, definitions);
  if (const std::optional<Entry> pair = pairNamed(name, definitions); pair && !name.empty())
    return *pair;
  const SmallVector<func::FuncOp> kernels = kernelsOf(module, definitions);
  if (!name.empty())
    return llvm::createStringError("no function is named '" + name + "'; the kernels are: " + listOf(kernels));
  const Entry entry = entryOf(kernels.front(), definitions);
  if (!llvm::all_of(kernels, [&](func::FuncOp kernel) { return llvm::is_contained(entry.functions(), kernel); }))
    return llvm::createStringError("there are several kernels, so choose one with --entry: " + listOf(kernels));
  return entry;
}

} // namespace pw::interp
