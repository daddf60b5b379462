// Where tiles lie, and copies to, from and between them.
#pragma once

#include "pto/instructions/shim.hpp"

namespace pto {

template <typename Handle, typename Address>
void TASSIGN(Handle &handle, Address address) {
  if constexpr (!is_global_data_v<Handle>) {
    static_assert(std::is_integral_v<Address>, "the address of a tile is an integer");
    handle.address = static_cast<int64_t>(address);
  } else {
    handle.start = static_cast<typename Handle::DType *>(address);
  }
}
template <std::size_t Address, typename Handle>
void TASSIGN(Handle &handle) {
  TASSIGN(handle, Address);
}

template <typename...>
RecordEvent TRESHAPE(AnyTile dst, AnyTile src, PW_EVENTS) {
  dst.address = src.address;
  return {place};
}
template <typename Dst, typename Src>
RecordEvent TSUBVIEW(Dst &dst, Src &src, uint16_t row, uint16_t col, PW_EVENTS) {
  static_assert(Dst::Loc == Src::Loc, "a window is in the memory of its parent");
  dst.address = src.address + (((row * Src::RowStride) + (col * Src::ColStride)) * sizeof(typename Src::DType));
  return {place};
}

PW_PLAIN(TLOAD, (AnyTile dst, AnyTensor src), "tload", dst, src)
PW_PLAIN(TPREFETCH, (AnyTile dst, AnyTensor src), "tprefetch", dst, src)
PW_OPTION_FIRST(TPRINT, (AnyTile src), "tprint", src, {}, Given::get(PrintFormat{}))
PW_OPTION_FIRST(TPRINT, (AnyTensor src), "tprint", src, {}, Given::get(PrintFormat{}))
PW_OPTION_FIRST(TPRINT, (AnyTile src, AnyTensor tmp), "tprint", src, tmp, Given::get(PrintFormat{}))

// Each copy that may leave `acc` has three forms: plain, with one quantization parameter, and with a tile of them.
#define PW_QUANT pw::sdk::Number(parameter)
#define PW_STORE_OPTIONS pw::sdk::phaseIndex(Given::get(STPhase{})), Given::get(AtomicType{}), Given::get(ReluPreMode{})
#define PW_COPY_OPTIONS Given::get(AccToVecMode{}), Given::get(ReluPreMode{})

PW_OPTIONS_AROUND(2, TSTORE, (AnyTensor dst, AnyTile src), "tstore", dst, src, {}, {}, PW_STORE_OPTIONS)
PW_OPTIONS_AROUND(2, TSTORE, (AnyTensor dst, AnyTile src, uint64_t parameter), "tstore", dst, src, {}, PW_QUANT,
                  PW_STORE_OPTIONS)
template <typename = void, typename = void, typename = void, auto... Rest>
RecordEvent TSTORE_FP(AnyTensor dst, AnyTile src, AnyTile fp, PW_EVENTS) {
  using Given = pw::sdk::Options<Rest...>;
#ifdef PTO_NPU_ARCH_A2A3
  // pto-isa has it too, so kernels load `fp` just before.
  pipe_barrier(PIPE_FIX, place);
#endif
  return pw::sdk::issue(place, "tstore", {dst, src, fp, {}, PW_STORE_OPTIONS});
}
template <STPhase Phase, typename = void, typename = void, typename = void, auto... Rest>
RecordEvent TSTORE_FP(AnyTensor dst, AnyTile src, AnyTile fp, PW_EVENTS) {
  return TSTORE_FP<void, void, void, Phase, Rest...>(dst, src, fp, {}, {}, {}, {}, {}, {}, place);
}

// The plain number is the axis along which a third tile in `vec` has MX scales arranged.
#define PW_MOVE(types, NAME, parameters, ...)                                                                          \
  PW_OPTIONS_AROUND(types, NAME, parameters, "tmov", dst, src, __VA_ARGS__, PW_COPY_OPTIONS, Given::number(1))
PW_MOVE(2, TMOV, (AnyTile dst, AnyTile src), {}, {})
PW_MOVE(2, TMOV, (AnyTile dst, AnyTile src, uint64_t parameter), {}, PW_QUANT)
PW_MOVE(3, TMOV, (AnyTile dst, AnyTile src, AnyTile fp), fp, {})
PW_MOVE(3, TMOV_FP, (AnyTile dst, AnyTile src, AnyTile fp), fp, {})

#define PW_WINDOW(NAME, mnemonic)                                                                                      \
  PW_OPTIONS_AROUND(2, NAME, (AnyTile dst, AnyTile src, uint16_t row = 0, uint16_t col = 0), mnemonic, dst, src, {},   \
                    {}, row, col, PW_COPY_OPTIONS)                                                                     \
  PW_OPTIONS_AFTER(2, NAME, (AnyTile dst, AnyTile src, uint64_t parameter, uint16_t row, uint16_t col), mnemonic, dst, \
                   src, {}, PW_QUANT, row, col, PW_COPY_OPTIONS)                                                       \
  template <typename, typename, typename, AccToVecMode Mode, auto... Rest>                                             \
  PW_FUNCTION((Mode, Rest...), NAME, (AnyTile dst, AnyTile src, AnyTile fp, uint16_t row, uint16_t col), mnemonic,     \
              dst, src, fp, {}, row, col, PW_COPY_OPTIONS)                                                             \
  PW_OPTIONS_AFTER(3, NAME##_FP, (AnyTile dst, AnyTile src, AnyTile fp, uint16_t row, uint16_t col), mnemonic, dst,    \
                   src, fp, {}, row, col, PW_COPY_OPTIONS)
PW_WINDOW(TEXTRACT, "textract")
PW_WINDOW(TINSERT, "tinsert")

template <typename...>
RecordEvent TEXTRACT(AnyTile dst0, AnyTile dst1, AnyTile src, uint16_t row0 = 0, uint16_t col0 = 0, uint16_t row1 = 0,
                     uint16_t col1 = 0, PW_EVENTS) {
  pw::bridge::run(place, "textract.nz", {dst0, src, row0, col0});
  return pw::sdk::issue(place, "textract.nz", {dst1, src, row1, col1});
}

#undef PW_QUANT
#undef PW_STORE_OPTIONS
#undef PW_COPY_OPTIONS
#undef PW_MOVE
#undef PW_WINDOW

} // namespace pto
