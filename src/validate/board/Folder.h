// The folder of an exported case. Its manifest marks it as ours, and tells the runner's side what to compare.
#pragma once

#include "validate/Compare.h"
#include "validate/Result.h"

#include <map>

namespace pw::validate {

// The host program's exit status when it cannot open the device: EX_UNAVAILABLE.
inline constexpr int kExitWithoutDevice = 69;

inline constexpr StringRef kKernelSource = "kernel.cpp";
inline constexpr StringRef kLaunchSource = "launch.cpp";
inline constexpr StringRef kMainSource = "main.cpp";
inline constexpr StringRef kRunnerLog = "runner.log";

// Of the parameter at that position.
std::string inputFileOf(unsigned position);
std::string outputFileOf(unsigned position);

struct Manifest {
  std::string arch;
  // vector, cube or mix.
  std::string cores;
  Reference reference = Reference::Nothing;
  // By position.
  std::map<unsigned, Expectation> outputs;
};

class Folder {
public:
  Folder(const std::string &root, const Case &exported);

  const std::string &path() const { return folder; }
  std::string pathOf(StringRef file) const { return folder + "/" + file.str(); }

  // An error if exporting to the folders could replace one of `files`, or a file that no export wrote.
  static Error refuseToReplace(ArrayRef<Folder> folders, ArrayRef<std::string> files);
  // Removes what an earlier export and its runner's `main` wrote, but for the manifest.
  Error clear() const;

  // Comes before any other file. It writes the expected outputs too.
  Error writeManifest(const Manifest &manifest) const;
  Expected<Manifest> readManifest() const;
  Error write(StringRef file, StringRef contents, StringRef moreContents = "") const;

private:
  std::string folder;
  std::string caseName;
};

inline StringRef asText(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
}

} // namespace pw::validate
