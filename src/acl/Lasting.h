#pragma once

namespace pw::acl {

// The process's one object of a type. It is never destroyed, since static destructors of programs call the runtime.
template <typename State>
State &lasting() {
  static State &state = *new State;
  return state;
}

} // namespace pw::acl
