// What the device's compiler gives every kernel with no header: qualifiers, pipes, flags and the core's identity.
#pragma once

#include "pipewright/numbers.h"

#include <cstddef>
#include <cstdio>

// One address space holds everything. A pointer into a local memory is an offset, as on the chip.
#ifndef __global__
#define __global__
#endif
#ifndef __aicore__
#define __aicore__
#endif
#define __gm__
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __biasbuf__
#define __in__
#define __out__
#define __tf__
#define __cce_get_tile_ptr(pointer) (pointer)

#define PW_HERE ::pw::bridge::Place place = ::pw::bridge::Place::here()

enum pipe_t : int { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_FIX, PIPE_ALL };
enum event_t : int { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };
enum cache_line_t : int { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t : int { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t : int { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

inline void set_flag(pipe_t from, pipe_t to, int64_t id, PW_HERE) {
  pw::bridge::run(place, "set_flag", {from, to, id});
}
inline void wait_flag(pipe_t from, pipe_t to, int64_t id, PW_HERE) {
  pw::bridge::run(place, "wait_flag", {from, to, id});
}
inline void pipe_barrier(pipe_t pipe, PW_HERE) { pw::bridge::run(place, "barrier", {pipe}); }
inline void get_buf(pipe_t pipe, int64_t id, int mode, PW_HERE) {
  pw::bridge::run(place, "get_buf", {pipe, id, mode == 0});
}
inline void rls_buf(pipe_t pipe, int64_t id, int, PW_HERE) { pw::bridge::run(place, "rls_buf", {pipe, id}); }

// The message has the mode in bits 4 and 5, and the flag in bits 8 to 11.
inline void ffts_cross_core_sync(pipe_t pipe, uint64_t message, PW_HERE) {
  const auto fields = static_cast<int>(message);
  pw::bridge::run(place, "sync.set", {{}, (fields >> 8) & 0xf, pipe, (fields >> 4) & 0x3});
}
inline void wait_flag_dev(int64_t id, PW_HERE) { pw::bridge::run(place, "sync.wait", {{}, id}); }
inline void set_intra_block(pipe_t pipe, int64_t id, PW_HERE) {
  pw::bridge::run(place, "set_intra_block", {{}, id, pipe});
}
inline void wait_intra_block(pipe_t pipe, int64_t id, PW_HERE) {
  pw::bridge::run(place, "wait_intra_block", {{}, id, pipe});
}
#define __builtin_cce_ffts_cross_core_sync ffts_cross_core_sync
#define __builtin_cce_wait_flag_dev wait_flag_dev
#define __builtin_cce_set_intra_block set_intra_block
#define __builtin_cce_wait_intra_block wait_intra_block

inline void dcci(const volatile void *address, int lines, int = CACHELINE_OUT, PW_HERE) {
  pw::bridge::run(place, "dcci", {{lines == ENTIRE_DATA_CACHE ? nullptr : address, pw::bridge::Element::U8}});
}
inline void dsb(mem_dsb_t scope, PW_HERE) {
  if (scope != DSB_UB)
    pw::bridge::run(place, "dsb", {});
}
inline void trap(PW_HERE) { pw::bridge::run(place, "trap", {}); }

// Tile instructions depend on none of these.
inline void set_ffts_base_addr(uint64_t address) { pw::bridge::registers().fftsAddress = address; }
inline void set_mask_norm() { pw::bridge::registers().maskCounts = false; }
inline void set_mask_count() { pw::bridge::registers().maskCounts = true; }
inline void set_vector_mask(uint64_t high, uint64_t low) {
  pw::bridge::registers().maskHigh = high;
  pw::bridge::registers().maskLow = low;
}

// Each reading is one more than the last: modelled cycles are known only when the launch has ended.
inline int64_t get_sys_cnt() { return ++pw::bridge::registers().clockReadings; }

inline int64_t get_block_idx() { return pw::bridge::ask(pw::bridge::Query::BlockIndex); }
inline int64_t get_block_num() { return pw::bridge::ask(pw::bridge::Query::BlockCount); }
inline int64_t get_coreid() { return get_block_idx(); }
inline int64_t get_subblockid() { return pw::bridge::ask(pw::bridge::Query::VectorIndex); }
inline int64_t get_subblockdim() { return pw::bridge::ask(pw::bridge::Query::VectorCount); }

namespace pw::sdk {
// Unlike a macro, it lets a kernel name its own variable alike.
template <bridge::Query Which>
struct CoreVariable {
  operator int64_t() const { return bridge::ask(Which); }
};
} // namespace pw::sdk

inline constexpr pw::sdk::CoreVariable<pw::bridge::Query::BlockIndex> block_idx{};
inline constexpr pw::sdk::CoreVariable<pw::bridge::Query::BlockCount> block_num{};

namespace cce {
using std::printf;
} // namespace cce
