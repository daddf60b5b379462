#include "dialect/CallGraph.h"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/SetVector.h>

namespace pw {
namespace {

using CalleeLists = llvm::MapVector<Operation *, SmallVector<Operation *>>;

// A post-order, without recursion: a chain of calls may be long.
SmallVector<Operation *> calleesFirst(CalleeLists unvisited) {
  SmallVector<Operation *> order;
  DenseSet<Operation *> seen;
  SmallVector<Operation *> path;
  const auto enter = [&](Operation *function) {
    if (seen.insert(function).second)
      path.push_back(function);
  };
  for (const auto &entry : unvisited)
    for (enter(entry.first); !path.empty();) {
      if (SmallVector<Operation *> &callees = unvisited[path.back()]; callees.empty())
        order.push_back(path.pop_back_val());
      else
        enter(callees.pop_back_val());
    }
  return order;
}

} // namespace

CallGraph::CallGraph(ModuleOp module) : symbols(module) {
  for (const func::FuncOp function : module.getOps<func::FuncOp>())
    nodes.try_emplace(function);
  for (func::FuncOp function : module.getOps<func::FuncOp>())
    function.walk([&](func::CallOp call) {
      const func::FuncOp callee = calleeOf(call);
      nodes[function].callees.push_back(callee);
      nodes[callee].callers.push_back(function);
    });
}

SmallVector<func::FuncOp> CallGraph::reachableFrom(func::FuncOp root) const {
  llvm::SetVector<func::FuncOp, SmallVector<func::FuncOp>> reached(llvm::from_range, nodes.find(root)->second.callees);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (size_t next = 0; next < reached.size(); ++next)
    reached.insert_range(nodes.find(reached[next])->second.callees);
  return reached.takeVector();
}

SmallVector<SmallVector<func::FuncOp>> CallGraph::groups() const {
  CalleeLists lists;
  llvm::EquivalenceClasses<Operation *> classes;
  for (auto [function, node] : nodes) {
    if (function.isExternal())
      continue;
    SmallVector<Operation *> &list = lists[function];
    classes.insert(function);
    for (func::FuncOp callee : node.callees)
      if (!callee.isExternal()) {
        list.push_back(callee);
        classes.unionSets(function, callee);
      }
  }
  SmallVector<SmallVector<func::FuncOp>> joined;
  DenseMap<Operation *, size_t> groupOf;
  for (Operation *function : calleesFirst(std::move(lists))) {
    const auto [group, isNew] = groupOf.try_emplace(classes.getLeaderValue(function), joined.size());
    if (isNew)
      joined.emplace_back();
    joined[group->second].push_back(cast<func::FuncOp>(function));
  }
  return joined;
}

} // namespace pw
