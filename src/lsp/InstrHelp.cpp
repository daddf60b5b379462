#include "lsp/InstrHelp.h"

#include <llvm/ADT/StringExtras.h>

namespace pw::lsp {
namespace {

StringRef nameOf(Role role) {
  switch (role) {
  case Role::None:
    return "value";
  case Role::Read:
    return "read";
  case Role::Write:
    return "written";
  case Role::Patch:
    return "written in part";
  case Role::Update:
    return "read and written";
  case Role::Scratch:
    return "scratch";
  }
  llvm_unreachable("every role is named");
}

void describe(const OperandSpec &operand, llvm::raw_ostream &out) {
  out << "- `" << operand.name << "`: " << nameOf(operand.role);
  llvm::ListSeparator separator(" or ", ", in ");
  llvm::SmallSetVector<StringRef, 4> memories;
  for (const Memory memory : kLocalMemories)
    if (operand.kind == OperandKind::Tile && operand.memories.contains(memory) && memories.insert(pw::nameOf(memory)))
      out << separator << memories.back();
  out << (operand.arity == Arity::Optional ? "; optional" : operand.arity == Arity::Variadic ? "; a list" : "") << '\n';
}

void describe(const AttributeSpec &attribute, llvm::raw_ostream &out) {
  out << "- `{" << attribute.name << "}`";
  llvm::ListSeparator separator(", ", ": ");
  if (attribute.keywords)
    for (const KeywordCase &member : attribute.keywords->cases)
      out << separator << member.keyword;
  out << (attribute.byDefault ? "; optional" : "") << '\n';
}

void describeTypes(ElementSet elements, Arch arch, llvm::raw_ostream &out) {
  // They then depend on the form.
  if (elements == ElementSet::all())
    return;
  out << "\nTypes on " << pw::nameOf(arch) << ':' << (elements == ElementSet() ? " none" : "");
  for (unsigned index = 0; index < kElementCount; ++index)
    if (const auto element = static_cast<Element>(index); elements.contains(element))
      out << ' ' << pw::nameOf(element);
  out << '\n';
}

} // namespace

const InstrRecord *findRecord(StringRef mnemonic) {
  const ArrayRef<InstrRecord> records = allRecords();
  const InstrRecord *record = std::ranges::find(records, mnemonic, &InstrRecord::mnemonic);
  return record == records.end() ? nullptr : record;
}

std::string markdownOf(const InstrRecord &record) {
  std::string text;
  llvm::raw_string_ostream out(text);
  out << "**pto." << record.mnemonic << "**, on "
      << (record.choosePipe ? "a pipe that depends on the operands" : pw::nameOf(record.pipe)) << "\n\n```text\n"
      << record.summary << "\n```\n\n";
  for (const OperandSpec &operand : record.operands)
    describe(operand, out);
  for (const AttributeSpec &attribute : record.attributes)
    describe(attribute, out);
  for (const Arch arch : {Arch::A3, Arch::A5})
    describeTypes(record.elements.on(arch), arch, out);
  return text;
}

} // namespace pw::lsp
