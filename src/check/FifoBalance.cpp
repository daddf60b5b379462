// A count is a polynomial whose variables are trip counts and conditions, each named by how it is computed from the
// arguments. Equal polynomials are equal counts. Unequal ones may still be, so only a run calls them unbalanced.

#include "check/FifoBalance.h"

#include "check/Candidates.h"
#include "check/Describe.h"
#include "dialect/FifoOps.h"
#include "dialect/SourceNames.h"

#include <llvm/Support/FormatVariadic.h>

namespace pw::check {
namespace {

using Name = unsigned;
using Count = std::map<std::vector<Name>, int64_t>;
// The first flag, the direction, and whether it is the end that pops.
using End = std::tuple<int64_t, int64_t, bool>;
using Counts = std::map<End, Count>;

constexpr size_t kStepLimit = 200'000;
constexpr size_t kMostRuns = 40;

// Gives equal descriptions equal numbers, across programs.
class Names {
public:
  Name of(const std::string &description) { return names.try_emplace(description, names.size()).first->second; }
  Name fresh() { return of("#" + std::to_string(names.size())); }

private:
  std::map<std::string, Name> names;
};

std::string describeInput(const Atom &input) {
  if (auto parameter = dyn_cast_if_present<BlockArgument>(input.value))
    return "argument " + std::to_string(parameter.getArgNumber());
  Operation *maker = input.value ? input.value.getDefiningOp() : nullptr;
  const bool isShared = maker && (maker->getNumOperands() == 0 || !input.operands.empty());
  return isShared ? maker->getName().getStringRef().str() : "";
}

class Tally {
public:
  Tally(const Program &program, Names &names) : atoms(program.atoms), names(names), atomNames(atoms.size()) {}

  Counts count(const Sequence &sequence) {
    Counts total;
    for (const Node &node : sequence) {
      if (const auto *exchange = std::get_if<Exchange>(&node.action); exchange && exchange->channel) {
        const End end{exchange->channel->first, exchange->channel->second, exchange->waits};
        ++total[end][{}];
        sites.try_emplace(end, node.op);
      } else if (const auto *branch = std::get_if<std::unique_ptr<Branch>>(&node.action)) {
        countBranch(**branch, total);
      } else if (const auto *loop = std::get_if<std::unique_ptr<Loop>>(&node.action)) {
        countLoop(**loop, total);
      }
    }
    return total;
  }

  std::map<End, Operation *> sites;

private:
  static void add(Count &total, const Count &part, int64_t factor, std::optional<Name> variable) {
    for (const auto &[monomial, weight] : part) {
      std::vector<Name> product = monomial;
      if (variable)
        product.insert(product.begin(), *variable);
      int64_t &sum = total[product];
      sum += Range::exactly(weight).times(factor).min;
      if (sum == 0)
        total.erase(product);
    }
  }

  // else + [condition] * (then - else)
  void countBranch(const Branch &branch, Counts &total) {
    const std::optional<int64_t> known = branch.condition.number();
    const Name condition = names.of("if " + describe(branch.condition));
    if (known != 0)
      for (const auto &[end, part] : count(branch.thenArm))
        add(total[end], part, 1, known ? std::nullopt : std::optional(condition));
    if (known.value_or(0) != 0)
      return;
    for (const auto &[end, part] : count(branch.elseArm)) {
      add(total[end], part, 1, std::nullopt);
      if (!known)
        add(total[end], part, -1, condition);
    }
  }

  void countLoop(const Loop &loop, Counts &total) {
    const std::optional<AtomId> counter = loop.counter.atom();
    // A counter is named by its place among the loops, which the sums around it then define.
    if (counter)
      atomNames[*counter] = names.of("counter " + std::to_string(nesting));
    const Name repetition =
        names.of(llvm::formatv("loop {0} {1} {2}", nesting, describe(loop.enters), describe(loop.continues)));
    const bool isFixed = loop.enters.number() && !atoms.dependsOnInput(loop.continues);
    const int64_t trips = loop.enters == 0 ? 0 : counter ? atoms[*counter].range.max + 1 : 1;
    ++nesting;
    for (const auto &[end, part] : count(loop.head)) {
      const bool multiplies = isFixed && trips < kInfinite && part.size() == 1 && part.contains({});
      add(total[end], part, multiplies ? trips : 1, multiplies ? std::nullopt : std::optional(repetition));
    }
    for (const auto &[end, part] : count(loop.tail))
      add(total[end], part, 1, names.of("between " + std::to_string(repetition)));
    --nesting;
  }

  std::string describe(const Expr &expr, int budget = 64) {
    std::map<Name, int64_t> terms;
    for (const Term &term : expr.terms)
      terms[nameOf(term.atom, budget)] += term.weight;
    std::string text = "(" + std::to_string(expr.offset);
    for (const auto [name, weight] : terms)
      text += llvm::formatv(" {0}*{1}", weight, name);
    return text + ")";
  }

  Name nameOf(AtomId id, int budget) {
    if (atomNames[id])
      return *atomNames[id];
    const Atom &atom = atoms[id];
    std::string text = atom.isComputed() ? llvm::formatv("{0} {1} {2} {3}", static_cast<int>(atom.opcode), atom.width,
                                                         atom.modulus, atom.divisor)
                                               .str()
                                         : describeInput(atom);
    if (text.empty() || budget == 0)
      return atomNames[id].emplace(names.fresh());
    for (const Expr &operand : atom.operands)
      text += describe(operand, budget - 1);
    return atomNames[id].emplace(names.of(text));
  }

  const Atoms &atoms;
  Names &names;
  std::vector<std::optional<Name>> atomNames;
  int nesting = 0;
};

struct Side {
  std::unique_ptr<Program> program;
  Counts counts;
  std::map<End, Operation *> sites;
};

Side sideOf(func::FuncOp kernel, CoreKind core, int64_t subBlock, Names &names) {
  Side side{.program = decode(kernel, subBlock, core)};
  Tally tally(*side.program, names);
  side.counts = tally.count(side.program->body);
  side.sites = std::move(tally.sites);
  return side;
}

// The same arguments for the other end. Empty if the inputs also set loaded values, which may not be the same ones.
std::optional<Inputs> sameInputsFor(const Program &to, const Program &from, const Inputs &inputs) {
  const Inputs usual = defaultInputs(from);
  Inputs same = defaultInputs(to);
  for (const auto [atom, value] : inputs) {
    if (value == usual.at(atom))
      continue;
    if (!isa<BlockArgument>(from.atoms[atom].value))
      return std::nullopt;
    for (auto &[other, otherValue] : same)
      if (describeInput(to.atoms[other]) == describeInput(from.atoms[atom]))
        otherValue = value;
  }
  return same;
}

Finding compareByRunning(const Side &producer, const Side &consumer, End pushes, End pops) {
  Finding finding{.kind = FindingKind::Undecided,
                  .severity = Severity::Warning,
                  .message = "the checker cannot show that this FIFO is popped as often as it is pushed"};
  finding.locations.push_back(locationOf(consumer.sites.at(pops)));
  finding.locations.push_back(locationOf(producer.sites.at(pushes), "it is pushed here"));
  const Rules producerRules(*producer.program, /*trustLongVectorOps=*/true);
  const Rules consumerRules(*consumer.program, /*trustLongVectorOps=*/true);
  for (const auto &[lead, follower] : {std::pair{&producer, &consumer}, std::pair{&consumer, &producer}}) {
    const std::vector<Inputs> candidates = candidateInputs(*lead->program);
    for (const Inputs &inputs : ArrayRef(candidates).take_front(kMostRuns)) {
      const std::optional<Inputs> same = sameInputsFor(*follower->program, *lead->program, inputs);
      if (!same)
        continue;
      const std::unique_ptr<Run> pushing = runOnce(producerRules, lead == &producer ? inputs : *same, kStepLimit);
      const std::unique_ptr<Run> popping = runOnce(consumerRules, lead == &producer ? *same : inputs, kStepLimit);
      if (pushing->steps > kStepLimit || popping->steps > kStepLimit)
        break;
      if (!pushing->isComplete || !popping->isComplete || pushing->transfers[pushes] == popping->transfers[pops])
        continue;
      const std::string when = describeInputs(*lead->program, inputs);
      finding.kind = FindingKind::FifoImbalance;
      finding.severity = Severity::Error;
      finding.message = llvm::formatv("this FIFO is popped {0} time(s) but pushed {1}{2}{3}", popping->transfers[pops],
                                      pushing->transfers[pushes], when.empty() ? "" : ", ", when);
      return finding;
    }
  }
  return finding;
}

// NAME_aic goes with NAME_aiv, and a kernel with both kinds of section with itself. Other kernels are partners if they
// share a FIFO, or the module has just one of each kind.
func::FuncOp partnerOf(func::FuncOp cube, ArrayRef<func::FuncOp> cubes, ArrayRef<func::FuncOp> vectors) {
  if (llvm::is_contained(vectors, cube))
    return cube;
  StringRef stem = cube.getName();
  if (stem.consume_back("_aic"))
    for (func::FuncOp vector : vectors)
      if (vector.getName() == (stem + "_aiv").str())
        return vector;
  for (func::FuncOp vector : vectors)
    if (vector.getName() == fifoPeerOf(cube))
      return vector;
  return cubes.size() == 1 && vectors.size() == 1 ? vectors.front() : nullptr;
}

} // namespace

std::vector<Finding> checkFifoBalance(ArrayRef<func::FuncOp> kernels, const CallGraph &calls) {
  SmallVector<func::FuncOp> cubes;
  SmallVector<func::FuncOp> vectors;
  for (const func::FuncOp kernel : kernels) {
    SmallVector<CoreKind, 2> cores = coresToDecode(kernel, calls);
    if (const std::optional<CoreKind> core = coreOf(kernel); core && cores.empty())
      cores.push_back(*core);
    for (const CoreKind core : cores)
      (core == CoreKind::Cube ? cubes : vectors).push_back(kernel);
  }

  std::vector<Finding> findings;
  for (const func::FuncOp cube : cubes) {
    const func::FuncOp vector = partnerOf(cube, cubes, vectors);
    if (!vector)
      continue;
    Names names;
    const Side cubeSide = sideOf(cube, CoreKind::Cube, 0, names);
    std::set<End> judged;
    for (const int64_t subBlock : {0, 1}) {
      const Side vectorSide = sideOf(vector, CoreKind::Vector, subBlock, names);
      for (const auto &[end, site] : cubeSide.sites) {
        const auto [flag, direction, pops] = end;
        const End other{flag, direction, !pops};
        // A5's second vector core takes no part in a FIFO that is not split.
        const bool isAbsent = !vectorSide.sites.contains(other);
        if (judged.contains(end) ||
            (subBlock == 1 && archOf(cube) == Arch::A5 && cast<InstrOp>(site).integer("split") == 0))
          continue;
        if (isAbsent)
          findings.push_back(
              {.kind = FindingKind::Undecided,
               .severity = Severity::Warning,
               .message = llvm::formatv("vector core {0} never uses the other end of this FIFO", subBlock),
               .locations = {locationOf(site)}});
        else if (cubeSide.counts.at(end) != vectorSide.counts.at(other))
          findings.push_back(pops ? compareByRunning(vectorSide, cubeSide, other, end)
                                  : compareByRunning(cubeSide, vectorSide, end, other));
        else
          continue;
        judged.insert(end);
      }
      for (const auto &[end, site] : vectorSide.sites)
        if (const auto [flag, direction, pops] = end;
            !cubeSide.sites.contains({flag, direction, !pops}) && judged.insert({flag, direction, !pops}).second)
          findings.push_back({.kind = FindingKind::Undecided,
                              .severity = Severity::Warning,
                              .message = "the cube core never uses the other end of this FIFO",
                              .locations = {locationOf(site)}});
    }
  }
  return findings;
}

} // namespace pw::check
