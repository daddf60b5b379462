#include "elementwise.h"

using namespace builtin;

// The sum of one input, which is stored in another type.
extern "C" __global__ __vector__ AICORE void cast(Bytes x, Bytes y, Bytes workspace, Bytes tiling) {
  runElementwise<ScaledSum>(&x, y, tiling);
}
