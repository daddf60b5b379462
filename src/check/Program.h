// A kernel as the checker executes it: calls inlined, every scalar an expression, every operand an area of bytes.
#pragma once

#include "check/Atoms.h"
#include "dialect/CallGraph.h"
#include "dialect/Effects.h"
#include "report/Finding.h"

#include <variant>

namespace pw::check {

// The bytes at `start` + the sum over the axes of `stride` times a number below `count`.
struct Area {
  struct Axis {
    Expr stride;
    Expr count;
  };

  Expr start;
  SmallVector<Axis, 2> axes;
};

// The part of a tile that is touched for certain. A witness may count on no more.
struct TilePart {
  TileLayout layout;
  Expr rows;
  Expr cols;
};

struct Access {
  Operation *op = nullptr;
  Touch touch;
  unsigned depth = 0;
  Memory memory = Memory::Gm;
  // In global memory, the number of the pointer argument; negative if it may be any.
  Expr root;
  // Each holds every byte that is touched.
  Area area;
  std::optional<Area> envelope;
  std::optional<TilePart> certain;
  // The size of the long tile (target/LongVectorOps.h) that the instruction reads here, and that it writes here.
  int64_t longInputBytes = 0;
  int64_t longResultBytes = 0;
  // The pipes with some access that may have to follow this one.
  PipeSet watchers;
  // Whether the kernel has both scalar accesses to this buffer and writes to it that bypass the cache.
  bool mayGoStale = false;

  bool trails(const Access &earlier) const { return longInputBytes != 0 && longInputBytes == earlier.longResultBytes; }
  bool throughScalarCache() const { return touch.throughScalarCache; }
};

struct Node;
using Sequence = std::vector<Node>;

struct Assignment {
  AtomId cell;
  Expr value;
};
using Assignments = SmallVector<Assignment, 0>;

struct Instruction {
  SmallVector<Access *, 3> accesses;
  SmallVector<HiddenFlag, 0> hiddenFlags;
};

// Also a buffer id: its release is a set and its get a wait, both with their own pipe at each end.
struct Flag {
  enum class Kind : uint8_t { Event, BufferId, BufferIdWithoutWait };

  bool isSet;
  Pipe from;
  Pipe to;
  Expr id;
  Kind kind = Kind::Event;
};

struct Barrier {
  Pipe pipe;
  // It is an op of its own, which the author could leave out.
  bool isRemovable = false;
};

// `dcci`: of the line at a place in global memory, or else of the whole cache.
struct CacheFlush {
  std::optional<std::pair<Expr, Expr>> rootAndOffset;
};

struct WriteBackWait {};

// A signal to or from another core, over which order may leave this core and come back.
struct Exchange {
  Pipe pipe;
  bool waits;
  // For a push or a pop: the FIFO's first flag and the direction.
  std::optional<std::pair<int64_t, int64_t>> channel;
};

struct Assign {
  Assignments assignments;
};

// Where a run works out a computed atom, or takes an input.
struct Define {
  AtomId atom;
};

// A fault unless `value` is in `allowed` and is a multiple of `alignment`.
struct Require {
  enum class Status : uint8_t {
    // A proof must cover it.
    Proved,
    // A proof assumes it, and a run that breaks it is no witness.
    Assumed,
    // Likewise, but if it is broken, every input that gets here breaks it.
    Doubted,
  };

  Expr value;
  Range allowed;
  int64_t alignment = 1;
  Status status = Status::Proved;
  FindingKind kind = FindingKind::OutOfBounds;
  // "{0}" stands for the value.
  std::string message;
};

struct Branch {
  Expr condition;
  unsigned depth;
  // Each ends by assigning the results.
  Sequence thenArm, elseArm;
};

// if (enters) { begin; for (;;) { head; if (!continues) break; tail; next; } finish; } else { skip; }
struct Loop {
  Expr counter;
  Expr enters;
  Expr continues;
  unsigned depth;
  Sequence head, tail;
  Assignments begin, next, finish, skip;
};

// Something that the checker has no model of.
struct Opaque {
  std::string what;
};

struct Node {
  Operation *op;
  std::variant<Instruction, Flag, Barrier, CacheFlush, WriteBackWait, Exchange, Assign, Define, Require,
               std::unique_ptr<Branch>, std::unique_ptr<Loop>, Opaque>
      action;
};

struct Program {
  func::FuncOp function;
  Arch arch = Arch::A3;
  std::optional<CoreKind> core;
  Atoms atoms;
  std::deque<Access> accesses;
  Sequence body;
  size_t nodeCount = 0;
  // The pointer arguments, by root.
  SmallVector<Value> roots;
  // It tells other cores about its writes, so a full barrier may serve them.
  bool publishes = false;
};

// Calls `visit` for each node, a parent before its children.
void forEachNode(const Sequence &sequence, function_ref<void(const Node &)> visit);

void forEachAssignment(const Sequence &sequence, function_ref<void(const Assignment &)> visit);

// `subBlock` fixes which vector core of its block this is, and `core` whose sections count.
std::unique_ptr<Program> decode(func::FuncOp function, std::optional<int64_t> subBlock = std::nullopt,
                                std::optional<CoreKind> core = std::nullopt);

// The kinds of core to decode a kernel for, one by one; none if neither it nor its callees have sections.
SmallVector<CoreKind, 2> coresToDecode(func::FuncOp kernel, const CallGraph &calls);

} // namespace pw::check
