#include "cc/Rewrite.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <map>

namespace pw::cc {
namespace {

class Editor {
public:
  explicit Editor(StringRef original) : original(original), text(original) {}

  void blank(Tokens tokens) {
    for (const Token &token : tokens)
      blank(token.text);
  }
  // Pragmas go too, since `#pragma unroll` must have its loop.
  void blankInside(Tokens body) {
    blank(body.drop_front().drop_back());
    const char *start = body.front().text.end();
    for (const StringRef line : llvm::split(StringRef(start, body.back().text.begin() - start), '\n'))
      if (line.ltrim().starts_with("#pragma"))
        blank(line);
  }
  void insertBefore(const Token &token, const std::string &addition) { insert(token.text.begin(), addition); }
  void insertAfter(const Token &token, const std::string &addition) { insert(token.text.end(), addition); }

  std::string result() const {
    std::string edited;
    size_t done = 0;
    for (const auto &[offset, addition] : insertions) {
      edited.append(text, done, offset - done).append(addition);
      done = offset;
    }
    return edited.append(text, done);
  }

private:
  void blank(StringRef part) {
    for (const char &c : part)
      text[&c - original.data()] = c == '\n' ? c : ' ';
  }
  void insert(const char *place, const std::string &addition) { insertions[place - original.data()] += addition; }

  StringRef original;
  std::string text;
  std::map<size_t, std::string> insertions;
};

std::string lineMarkerOf(const Token &token) {
  return llvm::formatv("\n# {0} \"{1}\"{2}\n", token.line, token.file, token.inSystemHeader ? " 3" : "");
}

bool spells(Tokens tokens, size_t at, StringRef characters) {
  return at + characters.size() <= tokens.size() && llvm::all_of(llvm::seq(characters.size()), [&](size_t offset) {
           return tokens[at + offset] == characters.substr(offset, 1);
         });
}

// The place of the bracket that the one at `at` closes; angle brackets count if that is one.
std::optional<size_t> openerOf(Tokens tokens, size_t at) {
  const bool isAngle = tokens[at] == ">";
  int depth = 0;
  int angles = 0;
  for (++at; at-- > 0 && depth >= 0 && (depth > 0 || tokens[at] != ";");) {
    depth += static_cast<int>(tokens[at].closes()) - static_cast<int>(tokens[at].opens());
    if (isAngle && depth == 0)
      angles -= tokens[at].angle;
    if (depth == 0 && angles == 0)
      return at;
  }
  return std::nullopt;
}

bool isName(const Token &token) {
  return token.isWord && !llvm::is_contained<StringRef>({"return", "else", "do"}, token.text);
}

// The start of the expression that ends before `end`: `::a::k<T>`, `table[i]`, `this->kernel` or `(*pointer)`.
std::optional<size_t> calleeBefore(Tokens tokens, size_t end) {
  while (end > 0) {
    const Token &last = tokens[end - 1];
    if (llvm::is_contained<StringRef>({">", "]", ")"}, last.text)) {
      const std::optional<size_t> opener = openerOf(tokens, end - 1);
      if (!opener || (last == ")" && (*opener == 0 || !isName(tokens[*opener - 1]))))
        return opener;
      end = *opener;
      continue;
    }
    if (!isName(last))
      break;
    end -= end >= 2 && tokens[end - 2] == "template" ? 2 : 1;
    if (end < 2 || !llvm::is_contained<StringRef>({"::", ".", "->"}, tokens[end - 1].text))
      return end;
    --end;
    if (tokens[end] == "::" && !isName(tokens[end - 1]) && tokens[end - 1] != ">")
      return end;
  }
  return std::nullopt;
}

llvm::Error rewriteLaunch(Tokens tokens, size_t open, Editor &editor) {
  constexpr size_t kChevrons = 3;
  const std::optional<size_t> callee = calleeBefore(tokens, open);
  if (!callee)
    return errorAt(tokens[open], "expected a kernel before '<<<'");
  size_t close = open + kChevrons;
  while (close < tokens.size() && !spells(tokens, close, ">>>(") && tokens[close] != ";" && !tokens[close].closes())
    close = skipGroup(tokens, close);
  if (!spells(tokens, close, ">>>("))
    return errorAt(tokens[open], "expected '>>>' and the kernel's arguments after this '<<<'");

  const Tokens configuration = tokens.slice(open + kChevrons, close - open - kChevrons);
  if (configuration.empty())
    return errorAt(tokens[open], "expected the number of blocks after '<<<'");
  std::string launch = "::pipewright::Launch(" + spell(configuration) + "), ";
  if (configuration.front().line != tokens[*callee].line)
    launch = lineMarkerOf(configuration.front()) + launch + lineMarkerOf(tokens[*callee]);
  editor.insertBefore(tokens[*callee], "(" + launch);
  editor.blank(tokens.slice(open, close + kChevrons - open));
  editor.insertAfter(tokens[skipGroup(tokens, close + kChevrons) - 1], ")");
  return llvm::Error::success();
}

// `format` has the name as {0}.
std::string listOf(ArrayRef<Parameter> parameters, const char *format) {
  const auto spelled = [&](const Parameter &parameter) {
    return llvm::formatv(format, parameter.name).str() + (parameter.isPack ? "..." : "");
  };
  return llvm::join(llvm::map_range(parameters, spelled), ", ");
}

std::string prologueOf(const KernelDefinition &kernel, Cores cores, const Build &build, uint64_t unit) {
  std::string function = kernel.qualifiedName;
  // What follows a pack can only be deduced.
  const ArrayRef<Parameter> all = kernel.templateParameters;
  const size_t beforePack = all.take_until([](const Parameter &parameter) { return parameter.isPack; }).size();
  if (!all.empty())
    function += "<" + listOf(all.take_front(beforePack + 1), "{0}") + ">";
  return llvm::formatv(
      " static constexpr ::pipewright::Definition pipewrightDefinition{{\"{0}\", __PRETTY_FUNCTION__, \"{1}\", {2}U, "
      "{3}, {4}, {11}, {5}, {6}, {7}}; struct PipewrightKernel {{ static constexpr const auto &definition() {{ return "
      "pipewrightDefinition; } }; if (::pipewright::Stub<PipewrightKernel, void({8}), {9}>::launches({10})) return;",
      kernel.name->text, listOf(kernel.parameters, "{0}"), unit, cores.cube, cores.vector, build.isHost,
      build.servesCube, build.servesVector, listOf(kernel.parameters, "decltype({0})"), function,
      listOf(kernel.parameters, "{0}"), kernel.isDeclaredMixed || (cores.cube > 0 && cores.vector > 0));
}

// A kernel may call another as a plain function.
llvm::DenseSet<const Declaration *> codeThatRunsIn(const Build &build) {
  llvm::DenseSet<const Declaration *> running;
  for (const auto &[kernel, cores] : llvm::zip_equal(build.view->kernels(), build.cores))
    if ((build.servesCube && cores.cube > 0) || (build.servesVector && cores.vector > 0))
      running.insert_range(build.view->reachedFrom(kernel));
  return running;
}

} // namespace

llvm::Expected<std::string> rewrite(const Build &build, uint64_t unit) {
  const Tokens tokens = build.view->tokens();
  Editor editor(build.view->text());
  for (size_t at = 0; at < tokens.size(); ++at) {
    editor.blank(tokens.slice(at, qualifierLength(tokens, at)));
    if (spells(tokens, at, "<<<") && (at == 0 || tokens[at - 1] != "operator"))
      if (llvm::Error error = rewriteLaunch(tokens, at, editor))
        return error;
  }
  const llvm::DenseSet<const Declaration *> running = codeThatRunsIn(build);
  for (const auto &[kernel, cores] : llvm::zip_equal(build.view->kernels(), build.cores)) {
    const Tokens body = kernel.declaration->body;
    for (const Parameter &parameter : llvm::concat<const Parameter>(kernel.templateParameters, kernel.parameters))
      if (parameter.nameGoesBefore)
        editor.insertBefore(*parameter.nameGoesBefore, " " + parameter.name + " ");
    // On a line of its own, it stays out of the compiler's messages about the kernel's.
    const std::string marker = lineMarkerOf(body.front());
    editor.insertAfter(body.front(), llvm::join_items("", marker, prologueOf(kernel, cores, build, unit), marker));
    if (!running.contains(kernel.declaration) && body.size() > 1)
      editor.blankInside(body);
  }
  return editor.result();
}

} // namespace pw::cc
