#include "oplib/authoring/NewProject.h"

#include "emit/FunctionName.h"
#include "oplib/authoring/Definition.h"
#include "oplib/authoring/Workshop.h"

#include <llvm/ADT/StringExtras.h>

namespace pw::oplib {
namespace {

struct Template {
  StringRef path, text;
};

// The files of project/, which CMake turns into these rows.
constexpr Template kTemplates[] = {
#include "oplib/authoring/Templates.inc"
};

std::string replaced(StringRef text, StringRef word, StringRef replacement) {
  return llvm::join(llvm::split(text, word), replacement);
}

// The name is given to a class that derives from OpDef, and in snake case to the kernel and its file.
void requireFreeName(StringRef name) {
  const std::string kernel = snakeCaseOf(name);
  const bool isTaken = llvm::is_contained<StringRef>({"AICore", "Attr", "Input", "Main", "OpDef", "Output"}, name);
  if (const StringRef fault = emit::faultOfFunctionName(kernel); isTaken || !fault.empty())
    throw Failure(kCannotStart, llvm::formatv("'{0}' {1}; try {2}Custom", isTaken ? name : kernel,
                                              isTaken ? "already has a meaning in the project" : fault, name));
}

} // namespace

void writeNewProject(const Path &folder, StringRef operatorName, bool hasPtoKernel) {
  if (!isIdentifier(operatorName) || !llvm::isUpper(operatorName.front()))
    throw Failure(kCannotStart,
                  "an operator's name is a capital letter, then letters and digits, such as AddCustom; '" +
                      operatorName + "' is not");
  requireFreeName(operatorName);
  if (isPresent(folder) && !(std::filesystem::is_directory(folder) && std::filesystem::is_empty(folder)))
    throw Failure(kCannotStart, folder.string() + " exists already");
  const auto named = [&](StringRef text, StringRef types) {
    return replaced(replaced(replaced(text, "TYPES_OF_KERNEL", types), "NewOperator", operatorName), "new_operator",
                    snakeCaseOf(operatorName));
  };
  for (const auto &[path, text] : kTemplates)
    if (path != (hasPtoKernel ? "op_kernel/new_operator.cpp" : "op_kernel/new_operator.pto"))
      writeText(folder / named(path, ""), named(text, hasPtoKernel ? "ge::DT_FLOAT" : "ge::DT_FLOAT, ge::DT_FLOAT16"));
}

} // namespace pw::oplib
