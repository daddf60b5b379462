// Dumps by address. A pointer into a local memory is what `GetPhyAddr` gives.
#pragma once

#include "kernel_operator.h"

template <typename T>
void asc_dump_gm(T *start, uint32_t label, uint32_t count, PW_HERE) {
  pw::ascendc::dump(PW_CALL("asc_dump_gm"), pw::ascendc::Global{pw::ascendc::typeOf<T>(), start}, label, count,
                    nullptr);
}

#define PW_DUMP(name, position)                                                                                        \
  template <typename T>                                                                                                \
  void name(T *start, uint32_t label, uint32_t count, PW_HERE) {                                                       \
    const auto address = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(start));                                    \
    const AscendC::LocalTensor<T> tensor(AscendC::TPosition::position, address, count);                                \
    pw::ascendc::dump(PW_CALL(#name), tensor.operand(), label, count, nullptr);                                        \
  }
PW_DUMP(asc_dump_ubuf, VECCALC)
PW_DUMP(asc_dump_l1buf, A1)
PW_DUMP(asc_dump_cbuf, CO1)
#undef PW_DUMP
