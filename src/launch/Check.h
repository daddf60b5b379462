#pragma once

// Leaves the function with the code of a call that fails.
#define PW_CHECK(call)                                                                                                 \
  do {                                                                                                                 \
    if (const auto code = (call); code != 0)                                                                           \
      return code;                                                                                                     \
  } while (false)
