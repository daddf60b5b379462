#include "cc/View.h"

namespace pw::cc {

static bool onOneLine(const Token &a, const Token &b) { return a.line == b.line && a.file == b.file; }

llvm::Expected<std::unique_ptr<View>> View::of(std::unique_ptr<llvm::MemoryBuffer> preprocessed) {
  auto view = std::make_unique<View>();
  view->buffer = std::move(preprocessed);
  view->tokenized = tokenize(view->text());
  view->declarations = declarationsOf(view->tokens());
  if (llvm::Error error = kernelsAmong(view->declarations).moveInto(view->definedKernels))
    return error;
  for (const Declaration &declaration : view->declarations)
    if (declaration.name && !declaration.tokens[*declaration.name].inSystemHeader)
      view->declarationsByName[declaration.tokens[*declaration.name].text].push_back(&declaration);
  const Token *previous = nullptr;
  for (const Token &token : view->tokens()) {
    if (!previous || !onOneLine(*previous, token))
      view->linesByFile[token.file].insert(token.line);
    previous = &token;
  }
  return view;
}

// An `#else` may give a kernel another definition, so the line only tells overloads apart.
const KernelDefinition *View::twinOf(const KernelDefinition &other) const {
  const KernelDefinition *twin = nullptr;
  for (const KernelDefinition &kernel : definedKernels)
    if (kernel.qualifiedName == other.qualifiedName && (!twin || onOneLine(*kernel.name, *other.name)))
      twin = &kernel;
  return twin;
}

bool View::lacksLinesOf(Tokens others) const {
  return llvm::any_of(others, [&](const Token &token) {
    const auto lines = linesByFile.find(token.file);
    return lines == linesByFile.end() || !lines->second.contains(token.line);
  });
}

bool View::reusesNameOfBuiltin() const {
  const auto isGlobalTypeOrVariable = [](const Declaration *declaration) {
    const size_t next = *declaration->name + 1;
    return declaration->scope == "::" && next < declaration->tokens.size() && declaration->tokens[next] != "(";
  };
  const auto isReusedBuiltin = [&](const Declaration &declaration) {
    if (!declaration.name || declaration.scope != "::")
      return false;
    const Token &name = declaration.tokens[*declaration.name];
    return name.inSystemHeader && name.file.rsplit('/').first.ends_with("/include/pipewright") &&
           llvm::any_of(declarationsByName.lookup(name.text), isGlobalTypeOrVariable);
  };
  return llvm::any_of(declarations, isReusedBuiltin) && !llvm::is_contained(tokens(), "__global__");
}

std::vector<const Declaration *> View::reachedFrom(const KernelDefinition &kernel) const {
  std::vector<const Declaration *> reached{kernel.declaration};
  llvm::DenseSet<const Declaration *> seen{kernel.declaration};
  for (size_t next = 0; next < reached.size(); ++next) {
    const Tokens tokens = reached[next]->tokens;
    for (size_t at = 0; at + 1 < tokens.size(); ++at) {
      // A variable may have the name of a kernel, and so may a kernel in another namespace.
      const bool isCalled = at != reached[next]->name && (tokens[at + 1] == "(" || tokens[at + 1] == "<");
      const auto named = tokens[at].isWord ? declarationsByName.find(tokens[at].text) : declarationsByName.end();
      if (named == declarationsByName.end())
        continue;
      for (const Declaration *declaration : named->second)
        if (!seen.contains(declaration) && (isCalled || !llvm::is_contained(declaration->head(), "__global__"))) {
          seen.insert(declaration);
          reached.push_back(declaration);
        }
    }
  }
  return reached;
}

} // namespace pw::cc
