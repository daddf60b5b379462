#include "cli/Commands.h"
#include "cli/Verdict.h"

#include <llvm/Support/Format.h>

namespace pw {
namespace {

struct Shell {
  StringRef name;
  StringRef usage;
  StringRef script;
};

constexpr Shell kShells[] = {
    {
        "bash",
        "In ~/.bashrc: eval \"$(pipewright completion bash)\"",
#include "completion/bash.sh.inc"
    },
    {
        "zsh",
        "In ~/.zshrc, after compinit: eval \"$(pipewright completion zsh)\"",
#include "completion/zsh.zsh.inc"
    },
    {
        "fish",
        "In config.fish: pipewright completion fish | source",
#include "completion/fish.fish.inc"
    },
};

} // namespace

int completionCommand(const char *name, Arguments arguments) {
  const StringRef word = arguments.size() == 1 ? arguments.front() : "";
  if (const Shell *shell = std::ranges::find(kShells, word, &Shell::name); shell != std::end(kShells)) {
    llvm::outs() << shell->script;
    return 0;
  }
  const bool isHelp = word == "--help" || word == "-h";
  llvm::raw_ostream &out = isHelp ? llvm::outs() : llvm::errs();
  if (!isHelp && !word.empty())
    out << name << ": error: unknown shell '" << word << "'\n";
  out << "usage: " << name << " SHELL\n\n";
  for (const Shell &shell : kShells)
    out << "  " << llvm::left_justify(shell.name, 6) << shell.usage << '\n';
  return isHelp ? 0 : kExitCannotStart;
}

} // namespace pw
