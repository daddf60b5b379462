#include "check/Check.h"

#include "check/Candidates.h"
#include "check/Describe.h"
#include "check/FifoBalance.h"
#include "check/IdleSync.h"

namespace pw {
namespace check {
namespace {

// In steps, for all the runs of one kernel and for one of them. Many short runs come before a few long ones.
constexpr size_t kSearchBudget = 1'500'000;
constexpr std::array<size_t, 2> kStepLimits{10'000, 500'000};
// Once a fault is known, the search for others is short.
constexpr size_t kRunsAfterFault = 12;
constexpr size_t kMostDoubts = 8;

// Runs the kernel on likely inputs until `suspects` are all shown.
std::vector<Finding> searchForFaults(const Rules &rules, const Proof &proof) {
  std::vector<Finding> findings;
  std::set<std::tuple<FindingKind, Operation *, Operation *>> shown;
  const auto isShown = [&](const Suspect &suspect) {
    return shown.contains({suspect.kind, suspect.node->op, suspect.other});
  };
  std::vector<Inputs> candidates = candidateInputs(rules.program);
  size_t runsAfterFault = 0;
  for (const size_t limit : kStepLimits) {
    std::vector<Inputs> unfinished;
    size_t steps = 0;
    for (const Inputs &inputs : candidates) {
      const std::unique_ptr<Run> run = runOnce(rules, inputs, limit + rules.program.nodeCount);
      for (const SeenFault &fault : run->faults)
        if (shown.insert(fault.key()).second)
          findings.push_back(describeFault(rules, fault, inputs));
      // With nothing to suspect, one whole run shows the accesses that every input puts out of range.
      if (proof.holds() ? run->isComplete || !findings.empty()
                        : !proof.gaveUpAt && llvm::all_of(proof.suspects, isShown))
        return findings;
      if (!findings.empty() && ++runsAfterFault > kRunsAfterFault)
        return findings;
      if (run->steps > limit)
        unfinished.push_back(inputs);
      if (steps += run->steps + rules.program.atoms.size(); steps > kSearchBudget / kStepLimits.size())
        break;
    }
    if (!findings.empty())
      break;
    candidates = std::move(unfinished);
  }
  return findings;
}

bool hasDoubtedBounds(const Program &program) {
  bool found = false;
  forEachNode(program.body, [&](const Node &node) {
    const auto *require = std::get_if<Require>(&node.action);
    found |= require && require->status == Require::Status::Doubted;
  });
  return found;
}

std::vector<Finding> checkKernel(func::FuncOp kernel, std::optional<CoreKind> core, const CheckOptions &options) {
  const std::unique_ptr<Program> program = decode(kernel, std::nullopt, core);
  const Rules rules(*program, options.trustLongVectorOps);
  Precision precision = Precision::Structure;
  Proof proof = prove(rules, precision);
  if (!proof.holds() || hasDoubtedBounds(*program))
    if (std::vector<Finding> faults = searchForFaults(rules, proof); !faults.empty())
      return faults;
  if (!proof.holds()) {
    precision = Precision::Conditions;
    if (Proof closer = prove(rules, precision); !closer.gaveUpAt || proof.gaveUpAt)
      proof = std::move(closer);
  }
  if (proof.holds())
    return options.warnsOfIdleSync && options.warnsOfIdleSync(kernel) ? findIdleSync(rules, precision, proof)
                                                                      : std::vector<Finding>();

  std::vector<Finding> doubts;
  for (const Suspect &suspect : ArrayRef(proof.suspects).take_front(kMostDoubts))
    doubts.push_back(describeSuspect(suspect));
  if (proof.gaveUpAt)
    doubts.push_back(describeGivingUp(*proof.gaveUpAt));
  return doubts;
}

// The functions that the host may launch: the public ones, and those that no other calls.
SmallVector<func::FuncOp> kernelsOf(ModuleOp module, const CallGraph &calls) {
  SmallVector<func::FuncOp> kernels;
  for (func::FuncOp function : module.getOps<func::FuncOp>())
    if (!function.isExternal() && (function.isPublic() || !calls.isCalledByOthers(function)))
      kernels.push_back(function);
  return kernels;
}

} // namespace
} // namespace check

std::string_view nameOf(Verdict verdict) {
  return verdict == Verdict::Proved ? "proved" : verdict == Verdict::Unknown ? "unknown" : "faulty";
}

Verdict verdictOf(ArrayRef<Finding> findings) {
  if (hasErrors(findings))
    return Verdict::Faulty;
  return llvm::any_of(findings, [](const Finding &each) { return each.kind == FindingKind::Undecided; })
             ? Verdict::Unknown
             : Verdict::Proved;
}

std::vector<Finding> checkSync(ModuleOp module, const CheckOptions &options) {
  const CallGraph calls(module);
  const SmallVector<func::FuncOp> kernels = check::kernelsOf(module, calls);
  std::vector<Finding> findings;
  for (const func::FuncOp kernel : kernels) {
    const SmallVector<CoreKind, 2> cores = check::coresToDecode(kernel, calls);
    if (cores.empty())
      llvm::append_range(findings, check::checkKernel(kernel, std::nullopt, options));
    for (const CoreKind core : cores)
      llvm::append_range(findings, check::checkKernel(kernel, core, options));
  }
  llvm::append_range(findings, check::checkFifoBalance(kernels, calls));
  return findings;
}

} // namespace pw
