// The parameters of all the devices of a run, and what lets one device reach the buffers of another.
//
// On a cluster each rank has a window of memory with the same buffers at the same offsets, and a context lists where
// the windows start. A kernel reaches a peer by adding the distance between two windows to a pointer of its own. Here
// the windows are only numbers, `kWindowPitch` apart: see `Tensor::follow`.
#pragma once

#include "interp/Parameters.h"

namespace pw::interp {

// As many as a context has windows.
inline constexpr unsigned kMaxRanks = 64;

// Puts the number in place of each `{rank}`.
std::string withRank(StringRef text, unsigned rank);

class Ranks {
public:
  // Without a count there is one device, which has no context.
  Ranks(Entry entry, device::GlobalMemory &memory, std::optional<unsigned> count);

  // As those of `Parameters`, for each rank. docs/communication.md has the further forms of `key` and `value`.
  llvm::Error set(StringRef key, StringRef value);
  // For a pointer: a copy of what `arrayOf` gives for its element type.
  llvm::Error hold(StringRef key, function_ref<llvm::Expected<Array>(Element)> arrayOf);
  llvm::Error setScalars(StringRef list);
  llvm::Error setDefaults(uint64_t seed);

  MutableArrayRef<Parameters> each() { return ranks; }
  // Those that `set` has read.
  ArrayRef<std::string> filesRead() const { return files; }

private:
  // A pointer of one rank to a buffer of any.
  struct Loan {
    unsigned borrower = 0;
    BlockArgument pointer;
    unsigned lender = 0;
    unsigned position = 0;
  };

  llvm::Expected<unsigned> parseRank(StringRef text) const;
  // Calls `give` with each rank that `key` names, and the parameter's part of it.
  llvm::Error forRanksOf(StringRef key, function_ref<llvm::Error(unsigned, StringRef)> give);
  llvm::Error holdOn(unsigned rank, StringRef key, function_ref<llvm::Expected<Array>(Element)> arrayOf);
  llvm::Error setOn(unsigned rank, StringRef key, StringRef value);
  llvm::Error setLoan(unsigned rank, StringRef key, StringRef value);
  llvm::Error setContext(unsigned rank, StringRef key);
  llvm::Error settleLoans();
  void joinWindows();

  Entry entry;
  device::GlobalMemory &memory;
  bool isGroup;
  std::vector<Parameters> ranks;
  std::vector<Loan> loans;
  std::vector<std::string> files;
  // By position.
  std::map<unsigned, Tensor> ofAbsentRanks;
};

} // namespace pw::interp
