// What the environment says. docs/runtime.md lists the variables.
#pragma once

#include "device/Device.h"

namespace pw::acl {

struct CoreCounts {
  unsigned cube = 0;
  unsigned vector = 0;
};

struct Settings {
  std::string soc;
  std::optional<CoreCounts> cores;
  unsigned deviceCount = 8;
  bool devicesOpen = true;
  device::Options device;
  std::string tracePath;
  std::string jsonPath;
};

// Ends the process if a variable has a value that it cannot take.
const Settings &settings();

} // namespace pw::acl
