#include "cli/Commands.h"
#include "cli/Version.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/raw_ostream.h>

#include <array>
#include <string>

namespace {

struct Command {
  llvm::StringRef name;
  llvm::StringRef summary;
  int (*run)(const char *, pw::Arguments);
};

constexpr std::array kCommands{
    Command{"compile", "Turn PTO IR into C++, as ptoas does", pw::compileCommand},
    Command{"check", "Prove the sync of kernels for all inputs, or show the inputs that break it", pw::checkCommand},
    Command{"run", "Run a kernel on the virtual NPU, and report its races and faults", pw::runCommand},
    Command{"cc", "Build C++ kernels and their host program for the virtual NPU", pw::ccCommand},
    Command{"validate", "Take each case of a folder through compile, check, run and compare", pw::validateCommand},
    Command{"op", "Make, build and look into packages of operators", pw::opCommand},
    Command{"lsp", "Serve an editor through the Language Server Protocol", pw::lspCommand},
    Command{"completion", "Print the script that completes commands and flags in a shell", pw::completionCommand},
};

void printUsage(llvm::raw_ostream &out) {
  out << "usage: pipewright COMMAND [FILE] [flags]\n\n";
  for (const Command &command : kCommands)
    out << "  " << llvm::left_justify(command.name, 12) << command.summary << '\n';
  out << "\n`pipewright COMMAND --help` lists the flags; `pipewright --version` gives the version.\n";
}

} // namespace

int main(int argc, const char *const *argv) {
  const llvm::StringRef word = argc > 1 ? argv[1] : "";
  for (const Command &command : kCommands)
    if (word == command.name)
      return command.run(("pipewright " + word.str()).c_str(), {argv + 2, argv + argc});
  if (word == "--version") {
    llvm::outs() << pw::versionLine() << '\n';
    return 0;
  }
  if (word == "--help" || word == "-h") {
    printUsage(llvm::outs());
    return 0;
  }
  if (argc > 1)
    llvm::errs() << "pipewright: error: unknown command '" << word << "'\n";
  printUsage(llvm::errs());
  return 2;
}
