// Pushes to and pops from a TPipe. An entry is a tile, or a view of its slot in global memory.
#pragma once

#include "pto/common/fifo.hpp"
#include "pto/common/fixpipe.hpp"
#include "pto/instructions/shim.hpp"

namespace pto {

using AnyFifo = pw::bridge::Fifo &;

#define PW_SPLIT Given::get(TILE_NO_SPLIT)
PW_OPTIONS_AFTER(2, TPUSH, (AnyFifo fifo, AnyTile tile), "tpush", fifo, tile, {}, {}, PW_SPLIT)
PW_OPTIONS_AFTER(2, TPUSH, (AnyFifo fifo, AnyTile tile, int32_t side), "tpush", fifo, tile, side, {}, PW_SPLIT)
PW_OPTIONS_AFTER(2, TPOP, (AnyFifo fifo, AnyTile tile), "tpop", fifo, tile, {}, PW_SPLIT)
PW_OPTIONS_AFTER(2, TPOP, (AnyFifo fifo, AnyTile tile, int32_t side), "tpop", fifo, tile, side, PW_SPLIT)
PW_OPTIONS_AFTER(1, TFREE, (AnyFifo fifo), "tfree", fifo, PW_SPLIT)

#define PW_BIND(NAME, mnemonic)                                                                                        \
  template <typename, typename, TileSplitAxis Split>                                                                   \
  RecordEvent NAME(AnyFifo fifo, pw::bridge::Tensor &view, PW_EVENTS) {                                                \
    view.start = reinterpret_cast<void *>(pw::bridge::run(place, mnemonic, {fifo, view, Split}));                      \
    return {place};                                                                                                    \
  }
PW_BIND(TALLOC, "talloc")
PW_BIND(TPOP, "tpop.view")
PW_OPTIONS_AFTER(2, TPUSH, (AnyFifo fifo, AnyTensor), "tpush.view", fifo, PW_SPLIT)
PW_OPTIONS_AFTER(2, TFREE, (AnyFifo fifo, AnyTensor), "tfree.view", fifo, PW_SPLIT)
#undef PW_BIND
#undef PW_SPLIT

template <typename = void>
RecordEvent SET_QUANT_SCALAR(float scale, PW_EVENTS) {
  pw::bridge::registers().quantScale = scale;
  return {place};
}
template <typename...>
RecordEvent SET_QUANT_VECTOR(AnyTile scales, PW_EVENTS) {
  pw::bridge::registers().quantScales = scales;
  return {place};
}

template <typename, typename Sums, typename Epilogue>
RecordEvent TPUSH(AnyFifo fifo, AnyTile tile, PW_EVENTS) {
  using Order = pw::bridge::TensorLayout;
  using Result = FixpipeConsDType_t<Epilogue::QuantPre, typename Sums::DType>;
  constexpr Order order = Epilogue::LayoutMode == LayoutMode_t::NZ2ND   ? Order::Nd
                          : Epilogue::LayoutMode == LayoutMode_t::NZ2DN ? Order::Dn
                                                                        : Order::Nz;
  const pw::bridge::Registers &registers = pw::bridge::registers();
  pw::bridge::Operand scale;
  if constexpr (pw::sdk::hasOneScale(Epilogue::QuantPre))
    scale = AnyNumber(registers.quantScale);
  if constexpr (pw::sdk::hasScaleForEachColumn(Epilogue::QuantPre)) {
    if (!registers.quantScales.form)
      pw::bridge::refuse(place, "tpush", "that scales each column before any SET_QUANT_VECTOR");
    scale = registers.quantScales;
  }
  return pw::sdk::issue(place, "tpush.fixpipe",
                        {fifo, tile, scale, static_cast<int>(pw::sdk::elementOf<Result>()), static_cast<int>(order),
                         static_cast<int>(Epilogue::ReluMode), Epilogue::Phase != STPhase::Unspecified});
}

} // namespace pto
