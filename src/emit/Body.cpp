#include "emit/Body.h"

#include <llvm/ADT/STLExtras.h>

#include <utility>

using llvm::StringRef;

namespace pw::emit {

constexpr char kVariableMark = '$';

// Calls `onText` and `onVariable` for the pieces of a statement, in order.
template <typename OnText, typename OnVariable>
static void scan(StringRef text, OnText onText, OnVariable onVariable) {
  while (!text.empty()) {
    auto [before, rest] = text.split(kVariableMark);
    onText(before);
    size_t variable = 0;
    if (!rest.consumeInteger(10, variable))
      onVariable(variable);
    text = rest;
  }
}

std::string Body::newVariable(std::string irName) {
  variables.push_back({.irName = std::move(irName), .lines = {}});
  return kVariableMark + std::to_string(variables.size() - 1);
}

size_t Body::add(std::string text) {
  lines.push_back({.text = std::move(text),
                   .directive = directive,
                   .depth = blocks.size(),
                   .opener = blocks.empty() ? kNone : blocks.back().currentBranch});
  return lines.size() - 1;
}

void Body::effect(std::string text) { effects.push_back(add(std::move(text))); }

size_t Body::serve(StringRef variable, std::string text) {
  const size_t place = add(std::move(text));
  scan(variable, [](StringRef) {}, [&](size_t index) { variables[index].lines.push_back(place); });
  return place;
}

void Body::open(const std::string &header) {
  size_t place = add(header + " {");
  blocks.push_back({.first = place, .currentBranch = place});
}

void Body::openElse() {
  size_t place = add("} else {");
  --lines[place].depth;
  blocks.back().currentBranch = place;
}

void Body::close() {
  size_t first = blocks.back().first;
  blocks.pop_back();
  lines.push_back({.text = "}", .directive = directive, .depth = blocks.size(), .opener = first, .closes = true});
}

void Body::keepWhatEffectsNeed() {
  std::vector<size_t> pending = effects;
  while (!pending.empty()) {
    Line &line = lines[pending.back()];
    pending.pop_back();
    if (std::exchange(line.kept, true))
      continue;
    if (line.opener != kNone)
      pending.push_back(line.opener);
    scan(
        line.text, [](StringRef) {},
        [&](size_t variable) {
          if (!std::exchange(variables[variable].read, true))
            llvm::append_range(pending, variables[variable].lines);
        });
  }
}

void Body::print(llvm::raw_ostream &out, const llvm::StringSet<> &taken) {
  keepWhatEffectsNeed();
  unsigned lastNumber = 0;
  StringRef comment;
  auto printVariable = [&](size_t index) {
    Variable &variable = variables[index];
    if (variable.number == 0) {
      do
        variable.number = ++lastNumber;
      while (taken.contains('v' + std::to_string(lastNumber)));
      comment = variable.irName;
    }
    out << 'v' << variable.number;
  };
  for (const Line &line : lines) {
    if (!(line.closes ? lines[line.opener] : line).kept)
      continue;
    out << line.directive;
    out.indent(2 * line.depth);
    scan(line.text, [&](StringRef text) { out << text; }, printVariable);
    if (!comment.empty())
      out << " // pto: " << std::exchange(comment, {});
    out << '\n';
  }
}

} // namespace pw::emit
