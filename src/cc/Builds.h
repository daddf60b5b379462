// Decides which cores run each kernel of a source, and how often the source must be built for that.
//
// One build is the host's: its symbols are the object file's. It also serves each kind of core that it can. Any other
// build is private: its symbols are made local, so that its inline functions cannot stand in for those of another side.
//
//   no file tests for a side          one build for all
//   vector code under #if             the vector build, which is the host's too
//   cube code under #if               the above, and a private cube build
//   lines that only the host sees     a host build without kernel bodies, and a private build for each kind of core
#pragma once

#include "cc/View.h"

namespace pw::cc {

// The same object for sides that see the same text.
struct Views {
  const View *host;
  const View *cube;
  const View *vector;
};

struct Build {
  const View *view = nullptr;
  bool isHost = false;
  bool servesCube = false;
  bool servesVector = false;
  // For each kernel of the view.
  std::vector<Cores> cores;
};

// The host's build comes first. `flagged` is for the kernels that do not say where they run.
llvm::Expected<std::vector<Build>> planBuilds(const Views &views, std::optional<Cores> flagged);

} // namespace pw::cc
