// The statements of one C++ function, collected before they are printed.
//
// Only the finished function shows which values its text reads: a constant may have ended up in a template argument,
// and a tile may only lend its address to a subview. So a statement either has an effect or serves one variable, and
// `print` keeps the effects, what they read, and the blocks around both. Until then variable 7 is spelled `$7`; the
// survivors are numbered v1, v2, ... without gaps.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/raw_ostream.h>

#include <string>
#include <vector>

namespace pw::emit {

template <typename... Parts>
std::string cat(const Parts &...parts) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  (stream << ... << parts);
  return text;
}

class Body {
public:
  // The spelling of a new variable. The first line that names it gets `irName`, which must be safe there, as a comment.
  std::string newVariable(std::string irName = {});

  // Puts a line before each statement from now on. The text must outlive this object.
  void precedeWith(llvm::StringRef line) { directive = line; }

  // Adds a statement that is always printed.
  void effect(std::string text);
  // Adds a statement that is printed if `variable` is read, and returns its place.
  size_t serve(llvm::StringRef variable, std::string text);
  void rewrite(size_t place, std::string text) { lines[place].text = std::move(text); }

  // A block is printed if one of its statements is.
  void open(const std::string &header);
  void openElse();
  void close();

  // Variables take no name that is `taken`.
  void print(llvm::raw_ostream &out, const llvm::StringSet<> &taken);

private:
  static constexpr size_t kNone = ~size_t{0};

  struct Line {
    std::string text;
    llvm::StringRef directive;
    size_t depth = 0;
    // The line that opens the block around this one, or the block that this one closes.
    size_t opener = kNone;
    bool closes = false;
    bool kept = false;
  };
  struct Variable {
    std::string irName;
    llvm::SmallVector<size_t, 2> lines;
    bool read = false;
    unsigned number = 0;
  };
  struct Block {
    size_t first;
    size_t currentBranch;
  };

  size_t add(std::string text);
  void keepWhatEffectsNeed();

  std::vector<Line> lines;
  std::vector<Variable> variables;
  std::vector<size_t> effects;
  std::vector<Block> blocks;
  llvm::StringRef directive;
};

} // namespace pw::emit
