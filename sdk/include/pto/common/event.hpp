// Events: flags whose pipes follow from the instructions at their two ends.
//
//   Event<Op::TLOAD, Op::TADD> loaded;
//   loaded = TLOAD(a, view);   // sets the flag
//   TADD(sum, a, a, loaded);   // waits for it
#pragma once

#include "pto/common/type.hpp"

#define EVENT_ID_MAX 8

namespace pto {

// Grouped by pipe; `pipeOf` knows the first of each group.
// clang-format off
enum class Op : uint16_t {
  SCALAR, TCI, TRESHAPE, SETFMATRIX, SET_IMG2COL_RPT, SET_IMG2COL_PADDING,
  TLOAD, TPREFETCH, TEXPANDS_MAT, TFILLPAD_MAT, MGATHER_MAT,
  TSTORE_VEC, TSTORE_MAT,
  TMOV_M2L, TMOV_M2R, TMOV_M2B, TEXTRACT_M2LR, TIMG2COL,
  TMATMUL, TGEMV,
  TSTORE_ACC, TMOV_A2M, TMOV_A2V, TMOV_M2S, TMOV_V2M, TEXTRACT_A2M, TEXTRACT_V2M, TINSERT_A2M,
  VECTOR, MGATHER_VEC, MSCATTER, TABS, TADD, TADDDEQRELU, TADDRELUCONV, TADDS, TAND, TANDS, TAXPY, TCMP, TCMPS,
  TCOLARGMAX, TCOLARGMIN, TCOLEXPAND, TCOLEXPANDADD, TCOLEXPANDDIV, TCOLEXPANDEXPDIF, TCOLEXPANDMAX, TCOLEXPANDMIN,
  TCOLEXPANDMUL, TCOLEXPANDSUB, TCOLMAX, TCOLMIN, TCOLPROD, TCOLSUM, TCONCAT, TCVT, TDEQUANT, TDIV, TDIVS, TEXP,
  TEXPANDS, TFILLPAD_VEC, TFMOD, TFMODS, TFUSEDMULADD, TFUSEDMULADDRELU, TGATHER, TGATHERB, THISTOGRAM, TLOG, TLRELU,
  TMAX, TMAXS, TMIN, TMINS, TMOV_V2V, TMRGSORT, TMUL, TMULADDDST, TMULS, TNEG, TNOT, TOR, TORS, TPAIRREDUCESUM,
  TPARTADD, TPARTARGMAX, TPARTARGMIN, TPARTMAX, TPARTMIN, TPARTMUL, TPOW, TPOWS, TPRELU, TQUANT, TRANDOM, TRECIP, TRELU,
  TREM, TREMS, TROWARGMAX, TROWARGMIN, TROWEXPAND, TROWEXPANDADD, TROWEXPANDDIV, TROWEXPANDEXPDIF, TROWEXPANDMAX,
  TROWEXPANDMIN, TROWEXPANDMUL, TROWEXPANDSUB, TROWMAX, TROWMIN, TROWPROD, TROWSUM, TRSQRT, TSCATTER, TSEL, TSELS, TSHL,
  TSHLS, TSHR, TSHRS, TSORT32, TSQRT, TSUB, TSUBRELU, TSUBRELUCONV, TSUBS, TTRANS, TTRI, TXOR, TXORS,
};
// clang-format on

// What an instruction returns: assigning it to an event sets that, at the instruction's line.
struct RecordEvent {
  pw::bridge::Place place = {"", 0};
};

constexpr uint16_t getFFTSMsg(uint16_t mode, uint16_t id, uint16_t count = 1) {
  return (count & 0xf) | ((mode & 0x3) << 4) | ((id & 0xf) << 8);
}
#define FFTS_MODE_VAL 2
enum TSyncCVMode : uint8_t { CUBE_ALL_CORE_SYNC, VEC_ALL_CORE_SYNC = 0, VEC_SUBCORES_SYNC, CV_CORES_SYNC };

} // namespace pto

namespace pw::sdk {

constexpr pipe_t pipeOf(pto::Op op) {
  using pto::Op;
  return op >= Op::VECTOR       ? PIPE_V
         : op >= Op::TSTORE_ACC ? PIPE_FIX
         : op >= Op::TMATMUL    ? PIPE_M
         : op >= Op::TMOV_M2L   ? PIPE_MTE1
         : op >= Op::TSTORE_VEC ? PIPE_MTE3
         : op >= Op::TLOAD      ? PIPE_MTE2
                                : PIPE_S;
}

// Within one pipe an event is a barrier, at its wait.
struct Flag {
  pipe_t from, to;
  event_t token;

  void set(bridge::Place place) const {
    if (from != to)
      set_flag(from, to, token, place);
  }
  void wait(bridge::Place place) const { from == to ? pipe_barrier(from, place) : wait_flag(from, to, token, place); }
};

// A parameter that an event converts to by being waited for, so that no instruction has code for its events.
struct Awaited {
  Awaited() = default;
  Awaited(const Flag &event, PW_HERE) { event.wait(place); }
};

} // namespace pw::sdk

// The last parameters of every instruction.
#define PW_EVENTS                                                                                                      \
  ::pw::sdk::Awaited = {}, ::pw::sdk::Awaited = {}, ::pw::sdk::Awaited = {}, ::pw::sdk::Awaited = {},                  \
  ::pw::sdk::Awaited = {}, ::pw::sdk::Awaited = {}, PW_HERE

namespace pto {

template <Op Source, Op Target, bool ChoosesId = true, event_t Id = EVENT_ID0>
struct Event : pw::sdk::Flag {
  static constexpr uint8_t kNoId = 0xff;
  static constexpr pipe_t srcPipe = pw::sdk::pipeOf(Source), dstPipe = pw::sdk::pipeOf(Target);
  static constexpr bool IsCrossCore = (Source == Op::TMOV_A2V && dstPipe == PIPE_V) ||
                                      ((Source == Op::TMOV_V2M || Source == Op::TEXTRACT_V2M) && dstPipe == PIPE_MTE1);

  Event() : Flag{srcPipe, dstPipe, ChoosesId ? static_cast<event_t>(pw::bridge::nextEventId(srcPipe, dstPipe)) : Id} {}
  Event(RecordEvent done) : Event() { *this = done; }
  Event &operator=(RecordEvent done) { return Record(done.place); }

  template <uint8_t CrossCoreId = kNoId>
  Event &Record(PW_HERE) {
    static_assert(!IsCrossCore || CrossCoreId != kNoId, "an event between cores needs the id of its flag");
    IsCrossCore ? ffts_cross_core_sync(srcPipe, getFFTSMsg(CV_CORES_SYNC, CrossCoreId), place) : set(place);
    return *this;
  }
  template <uint8_t CrossCoreId = kNoId>
  Event &Init(PW_HERE) {
    return Record<CrossCoreId>(place);
  }
  template <uint8_t CrossCoreId = kNoId>
  Event &Wait(PW_HERE) {
    static_assert(!IsCrossCore || CrossCoreId != kNoId, "an event between cores needs the id of its flag");
    IsCrossCore ? wait_flag_dev(CrossCoreId, place) : wait(place);
    return *this;
  }
  Event &InitAddr(uint64_t) { return *this; }
};

template <Op Instruction>
void TSYNC(PW_HERE) {
  pipe_barrier(pw::sdk::pipeOf(Instruction), place);
}
inline void TSYNC(PW_EVENTS) { static_cast<void>(place); }
// A tile stands for no event.
inline void TSYNC(const pw::bridge::Tile &) {}

template <pipe_t From, pipe_t To>
void PtoSetWaitFlag(event_t setId = EVENT_ID0, event_t waitId = EVENT_ID0, PW_HERE) {
  set_flag(From, To, setId, place);
  wait_flag(From, To, waitId, place);
}

} // namespace pto
