// Finds the operator packages, in the order in which they are asked. docs/operators.md shows the tree.
#pragma once

#include "oplib/package/Files.h"

namespace pw::oplib {

// What `pipewright op build` writes at the root of a package. Every release opens the formats of those before it.
inline constexpr llvm::StringLiteral kManifestName = "pipewright-package.json";
inline constexpr uint64_t kPackageFormat = 1;

struct Package {
  std::string name;
  Path root;
  // Only a built-in package keeps binary configs in groups.
  bool isBuiltIn = false;
  Path kernelFolder = implementationFolder() / "kernel";

  Path implementationFolder() const { return root / "op_impl/ai_core/tbe"; }
  Path opsInfoFolder(StringRef soc) const { return implementationFolder() / "config" / soc.str(); }
  Path configFolder(StringRef soc) const { return kernelFolder / "config" / soc.str(); }
  Path tilingFolder() const;
};

// Empty paths are not set.
struct Roots {
  std::string customPaths;
  Path opp;
  Path home;
  // The tree that comes with Pipewright.
  Path shipped;
  bool usesDebugKernels = false;

  static Roots fromEnvironment(Path shipped);
  // Where the built-in package, static kernels and debug kernels are.
  Path system() const;
};

// The text of a `vendors/config.ini`, which need not exist, changed so that it lists this vendor first.
std::string withVendorFirst(const Path &configFile, StringRef vendor);
// Those that `vendors/config.ini` lists and that exist.
std::vector<Package> vendorsUnder(const Path &opp);
// The highest priority first.
std::vector<Package> findPackages(const Roots &roots);

} // namespace pw::oplib
