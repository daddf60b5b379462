#include "acl/Settings.h"

#include "device/Limits.h"

#include <llvm/ADT/StringRef.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace pw::acl {
namespace {

using llvm::StringRef;

StringRef valueOf(const char *variable) { return StringRef(std::getenv(variable)).trim(); }

[[noreturn]] void reject(const char *variable, const char *expected) {
  std::fflush(nullptr);
  std::fprintf(stderr, "pipewright: error: %s is '%s', but must be %s\n", variable, std::getenv(variable), expected);
  std::_Exit(2);
}

template <typename Number>
void read(const char *variable, Number &number, Number least, Number most, const char *expected) {
  const StringRef value = valueOf(variable);
  if (!value.empty() && (value.getAsInteger(10, number) || number < least || number > most))
    reject(variable, expected);
}

void read(const char *variable, bool &isOn) {
  unsigned number = isOn;
  read(variable, number, 0U, 1U, "0 or 1");
  isOn = number != 0;
}

std::optional<CoreCounts> readCores(const char *variable) {
  if (valueOf(variable).empty())
    return std::nullopt;
  const auto [cube, vector] = valueOf(variable).split(',');
  CoreCounts cores;
  if (cube.trim().getAsInteger(10, cores.cube) || vector.trim().getAsInteger(10, cores.vector) || cores.cube == 0 ||
      cores.vector == 0)
    reject(variable, "the numbers of cube and vector cores, such as 24,48");
  return cores;
}

// It is written at exit, when the program may be in another folder.
std::string readPath(const char *variable) {
  std::error_code ignored;
  return std::filesystem::absolute(valueOf(variable).str(), ignored);
}

Settings readSettings() {
  Settings found{.soc = valueOf("PIPEWRIGHT_SOC").str(),
                 .cores = readCores("PIPEWRIGHT_CORES"),
                 .devicesOpen = valueOf("PIPEWRIGHT_DEVICES") != "unopenable",
                 .device = {.stepLimit = device::kDefaultStepLimit},
                 .tracePath = readPath("PIPEWRIGHT_TRACE"),
                 .jsonPath = readPath("PIPEWRIGHT_JSON")};
  if (found.devicesOpen)
    read("PIPEWRIGHT_DEVICES", found.deviceCount, 0U, 64U, "0 to 64, or 'unopenable'");
  read("PIPEWRIGHT_SANITIZE", found.device.sanitize);
  read("PIPEWRIGHT_TRUST_LONG_VECTOR_OPS", found.device.trustLongVectorOps);
  read("PIPEWRIGHT_STEP_LIMIT", found.device.stepLimit, uint64_t{0}, uint64_t{INT64_MAX}, "a number, or 0 for none");
  read("PIPEWRIGHT_THREADS", found.device.threads, 1U, 64U, "1 to 64");
  if (!found.tracePath.empty() && found.tracePath == found.jsonPath)
    reject("PIPEWRIGHT_JSON", "another file than PIPEWRIGHT_TRACE");
  return found;
}

} // namespace

const Settings &settings() {
  static const Settings &found = *new Settings(readSettings());
  return found;
}

} // namespace pw::acl
