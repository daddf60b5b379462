#include "elementwise.h"

using namespace builtin;

struct Product {
  template <typename Values>
  AICORE static void onTiles(Values &result, Values &next, const ElementwiseTiling &) {
    TMUL(result, result, next);
  }
  AICORE static uint64_t onScalars(uint64_t result, uint64_t next, const ElementwiseTiling &) { return result * next; }
};

extern "C" __global__ __vector__ AICORE void mul(Bytes x1, Bytes x2, Bytes y, Bytes workspace, Bytes tiling) {
  const Bytes inputs[] = {x1, x2};
  runElementwise<Product>(inputs, y, tiling);
}
