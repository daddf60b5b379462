// Which core the C++ code of a kernel runs on. Each stream has a thread, so several launches may be running at once.
#pragma once

#include "device/Core.h"

#include <memory>
#include <typeindex>

namespace pw::bridge {

// One object of each type that is asked for, made at first use.
class States {
public:
  template <typename State>
  State &get() {
    for (const auto &[type, state] : states)
      if (type == typeid(State))
        return *static_cast<State *>(state.get());
    return *static_cast<State *>(states.emplace_back(typeid(State), std::make_shared<State>()).second.get());
  }

private:
  std::vector<std::pair<std::type_index, std::shared_ptr<void>>> states;
};

// What all cores of a launch share.
struct CurrentLaunch {
  // The kernel's block index is the core's plus this.
  uint32_t blockOffset = 0;
  uint32_t dynamicUbBytes = 0;
  std::span<const std::byte> arguments;
  States states;
};

// Lives around the call of a kernel's entry, on the core's own fiber.
class CurrentCore {
public:
  CurrentCore(device::Core &core, CurrentLaunch &launch);
  ~CurrentCore();
  CurrentCore(const CurrentCore &) = delete;
  CurrentCore &operator=(const CurrentCore &) = delete;

  // Null in host code.
  static CurrentCore *find();
  // Ends the process if host code has called `what`.
  static CurrentCore &get(const char *what);

  template <typename State>
  State &state() {
    return states.get<State>();
  }

  device::Core &core;
  CurrentLaunch &launch;

private:
  States states;
};

} // namespace pw::bridge
