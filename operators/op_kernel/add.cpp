#include "elementwise.h"

using namespace builtin;

extern "C" __global__ __vector__ AICORE void add(Bytes x1, Bytes x2, Bytes y, Bytes workspace, Bytes tiling) {
  const Bytes inputs[] = {x1, x2};
  runElementwise<ScaledSum>(inputs, y, tiling);
}
