#include "cc/View.h"

#include <llvm/ADT/StringSet.h>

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

std::vector<const Declaration *> View::reachedFrom(const KernelDefinition &kernel) const {
  std::vector<const Declaration *> reached{kernel.declaration};
  llvm::StringSet<> seen{kernel.name->text};
  for (size_t next = 0; next < reached.size(); ++next) {
    for (const Token &token : reached[next]->tokens) {
      if (!token.isWord || !seen.insert(token.text).second)
        continue;
      // Kernels do not call kernels, though a variable may have the name of one.
      for (const Declaration *declaration : declarationsByName.lookup(token.text))
        if (!llvm::is_contained(declaration->tokens.drop_back(declaration->body.size()), "__global__"))
          reached.push_back(declaration);
    }
  }
  return reached;
}

} // namespace pw::cc
