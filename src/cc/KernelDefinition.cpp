#include "cc/KernelDefinition.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace pw::cc {
namespace {

bool isAnyOf(const Token &token, std::initializer_list<StringRef> words) {
  return llvm::is_contained(words, token.text);
}

bool isTypeKeyword(const Token &token) {
  return isAnyOf(token, {"auto", "bool", "char", "char8_t", "char16_t", "char32_t", "double", "float", "int", "long",
                         "short", "signed", "unsigned", "void", "wchar_t", "__int128", "_Float16"});
}

bool isModifier(const Token &token) {
  return isAnyOf(token, {"const", "volatile", "__restrict", "__restrict__", "struct", "enum", "union", "template"});
}

// Whether the `(` at `at` is around a declarator, as in `(*rows)[8]` or `(Class::*member)()`.
bool groupsDeclarator(Tokens tokens, size_t at) {
  for (++at; at + 2 < tokens.size() && tokens[at].isWord && tokens[at + 1] == "::";)
    at += 2;
  return isAnyOf(tokens[at], {"*", "&"});
}

// The name is the word that follows a complete type. `tokens` ends with the comma or bracket after the parameter.
Parameter parameterOf(Tokens tokens, const std::string &spareName, bool ofTemplate) {
  Parameter parameter;
  bool hasType = false;
  size_t at = 0;
  while (at + 1 < tokens.size() && !isAnyOf(tokens[at], {"=", ")"})) {
    const Token &token = tokens[at];
    if (token == "(" && groupsDeclarator(tokens, at)) {
      ++at;
      continue;
    }
    // What follows is the size of an array or the parameters of a function.
    if (hasType && (token == "(" || (token == "[" && tokens[at + 1] != "[")))
      break;
    if (takesOperands(token.text)) {
      hasType |= token == "decltype";
      ++at;
    } else if (token == "::") {
      hasType = tokens[at + 1] == "*";
      parameter.name.clear();
    } else if (token == "...") {
      parameter.isPack = true;
    } else if (token == "<") {
      parameter.name.clear();
    } else if (isAnyOf(token, {"typename", "class"})) {
      hasType = ofTemplate;
    } else if (token.isWord && !isModifier(token)) {
      if (hasType && !isTypeKeyword(token))
        parameter.name = token.text;
      hasType = true;
    }
    at = token == "<" ? skipAngles(tokens, at) : skipGroup(tokens, at);
  }
  if (parameter.name.empty()) {
    parameter.name = spareName;
    parameter.nameGoesBefore = &tokens[std::min(at, tokens.size() - 1)];
  }
  return parameter;
}

// `list` has its brackets.
std::vector<Parameter> parametersOf(Tokens list) {
  std::vector<Parameter> parameters;
  if (list.size() <= 2 || (list.size() == 3 && list[1] == "void"))
    return parameters;
  const bool ofTemplate = list.front() == "<";
  for (size_t start = 1, at = 1; at < list.size();) {
    if (list[at] == "," || at + 1 == list.size()) {
      const std::string spareName = (ofTemplate ? "Pipewright" : "pipewright") + std::to_string(parameters.size());
      parameters.push_back(parameterOf(list.slice(start, at + 1 - start), spareName, ofTemplate));
      start = at + 1;
    }
    // A `<` that nothing closes is an operator in a default argument.
    const bool opensArguments = list[at] == "<" && skipAngles(list, at) < list.size();
    at = opensArguments ? skipAngles(list, at) : skipGroup(list, at);
  }
  return parameters;
}

llvm::Expected<std::optional<Cores>> coresDeclaredIn(Tokens head) {
  for (size_t at = 0; at < head.size(); ++at) {
    const Tokens qualifier = head.slice(at, qualifierLength(head, at));
    if (qualifier.empty() || isAnyOf(qualifier[0], {"__global__", "["}))
      continue;
    if (qualifier[0] != "__mix__")
      return qualifier[0] == "__cube__" || llvm::is_contained(qualifier, "aic") ? kCubeOnly : kVectorOnly;
    Cores cores;
    if (qualifier.size() != 6 || qualifier[2].text.getAsInteger(10, cores.cube) ||
        qualifier[4].text.getAsInteger(10, cores.vector) ||
        !llvm::is_contained({kCubeOnly, kVectorOnly, kMixed, Cores{1, 1}}, cores))
      return errorAt(qualifier[0], "__mix__ takes (1, 2), (1, 1), (1, 0) or (0, 1)");
    return cores;
  }
  return std::nullopt;
}

// Ascend C's `KERNEL_TASK_TYPE_DEFAULT` leaves its argument in the body.
void readTaskType(KernelDefinition &kernel) {
  for (const Token &token : kernel.declaration->body) {
    StringRef type = token.text;
    if (kernel.declaredCores || !type.consume_front("KERNEL_TYPE_"))
      continue;
    kernel.declaredCores = llvm::StringSwitch<std::optional<Cores>>(type)
                               .Cases({"AIV_ONLY", "MIX_AIV_1_0"}, kVectorOnly)
                               .Cases({"AIC_ONLY", "MIX_AIC_1_0"}, kCubeOnly)
                               .Case("MIX_AIC_1_1", Cores{1, 1})
                               .Case("MIX_AIC_1_2", kMixed)
                               .Default(std::nullopt);
    kernel.isDeclaredMixed = kernel.declaredCores && type.starts_with("MIX_");
  }
}

llvm::Expected<KernelDefinition> kernelOf(const Declaration &declaration, Tokens head) {
  const size_t name = declaration.name.value_or(head.size());
  const size_t open = name + 1 < head.size() && head[name + 1] == "<" ? skipAngles(head, name + 1) : name + 1;
  if (open >= head.size() || head[open] != "(")
    return errorAt(*llvm::find(head, "__global__"), "only a function can be __global__");
  size_t first = name;
  while (first >= 2 && head[first - 1] == "::" && head[first - 2].isWord && head[first - 2] != "void")
    first -= 2;

  KernelDefinition kernel{.declaration = &declaration,
                          .name = &head[name],
                          .qualifiedName = declaration.scope + spell(head.slice(first, open - first)),
                          .parameters = parametersOf(head.slice(open, skipGroup(head, open) - open)),
                          .isDeclaredMixed = llvm::is_contained(head, "__mix__")};
  if (const Tokens rest = head.drop_until([](const Token &token) { return token == "template"; }); !rest.empty())
    kernel.templateParameters = parametersOf(rest.slice(1, skipAngles(rest, 1) - 1));
  if (llvm::Error error = coresDeclaredIn(head).moveInto(kernel.declaredCores))
    return error;
  readTaskType(kernel);
  return kernel;
}

// A kernel that is defined in a class would get no prologue.
llvm::Error refuseKernelsWithin(Tokens body) {
  for (size_t at = 0; at < body.size(); ++at) {
    if (body[at] != "__global__" || qualifierLength(body, at) == 0)
      continue;
    size_t end = at;
    while (end < body.size() && !body[end].closes() && !isAnyOf(body[end], {"{", ";", "="}))
      end = skipGroup(body, end);
    if (end < body.size() && body[end] == "{")
      return errorAt(body[at], "a kernel cannot be defined inside a class or a function; move its body out");
  }
  return llvm::Error::success();
}

} // namespace

size_t qualifierLength(Tokens tokens, size_t at) {
  const Token &token = tokens[at];
  // What pto-isa's AICORE stands for.
  if (token == "[" && at + 3 < tokens.size() && tokens[at + 1] == "aicore" && tokens[at + 2] == "]" &&
      tokens[at + 3].isWord)
    return 3;
  if (!token.text.starts_with("__"))
    return 0;
  if (isAnyOf(token, {"__global__", "__cube__", "__vector__"}))
    return at > 0 && tokens[at - 1] == "(" ? 0 : 1;
  if (token == "__mix__")
    return skipGroup(tokens, at + 1) - at;
  constexpr size_t kAttributeLength = 6;
  const bool namesCore = token == "__attribute__" && skipGroup(tokens, at + 1) - at == kAttributeLength &&
                         isAnyOf(tokens[at + 3], {"aic", "aiv"});
  return namesCore ? kAttributeLength : 0;
}

llvm::Expected<std::vector<KernelDefinition>> kernelsAmong(ArrayRef<Declaration> declarations) {
  std::vector<KernelDefinition> kernels;
  for (const Declaration &declaration : declarations) {
    if (llvm::Error error = refuseKernelsWithin(declaration.body))
      return error;
    const Tokens head = declaration.head();
    if (declaration.body.empty() || !llvm::is_contained(head, "__global__"))
      continue;
    if (llvm::Error error = kernelOf(declaration, head).moveInto(kernels.emplace_back()))
      return error;
  }
  return kernels;
}

} // namespace pw::cc
