// Sees the calls that the launch layer makes, and passes each on to the real runtime.
#pragma once

#include "acl/acl.h"
#include "profiling/prof_api.h"

#include <string>
#include <vector>

struct SeenCall {
  std::string name;
  aclrtStream stream = nullptr;
  aclrtEvent event = nullptr;
  // Blocks, a module's id, flags, a policy or a magic.
  uint32_t number = 0;
  // The ids and values of attributes or options.
  std::vector<std::pair<int, uint32_t>> settings;
  std::string text;
  ProfCommandHandle callback = nullptr;
};

// It watches its own thread, while it lives.
struct Spy {
  Spy();
  ~Spy();

  std::vector<std::string> names() const;
  std::vector<SeenCall> callsOf(const std::string &name) const;

  std::vector<SeenCall> calls;
  // For failures that the real runtime never has: this function returns 1, or null, after `spared` calls.
  std::string failing;
  int spared = 0;
};
