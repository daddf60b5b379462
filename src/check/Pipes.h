// The sync state of a core: its raised flags, and the accesses that some pipe does not yet know to be complete.
//
// Each such access lists who knows of it. A set copies what its pipe knows into the flag, and the wait copies it on.
// The prover and the search for a witness both step this state, one with symbolic marks and one with numbers.
#pragma once

#include "check/Mark.h"
#include "target/BufferIds.h"

#include <bitset>

namespace pw::check {

struct Fault {
  FindingKind kind;
  // Where it shows, and the other end if there is one.
  const Node *node = nullptr;
  Operation *other = nullptr;
  // Of a race or a stale line.
  const Mark *earlier = nullptr;
  const Mark *later = nullptr;
  // The flag's id, or the value that breaks a requirement.
  int64_t value = 0;
  // Of a clash with the library.
  const HiddenFlag *hidden = nullptr;

  auto key() const { return std::tuple{kind, node->op, other}; }
};

// What stays the same while a program is executed.
class Rules {
public:
  Rules(const Program &program, bool trustLongVectorOps);

  bool isLegal(Pipe from, Pipe to) const;
  // The flag's place among the witnesses of an access; empty if the core has no such flag.
  std::optional<size_t> bitOf(Pipe from, Pipe to, int64_t id) const;
  bool needsOrder(const Mark &earlier, const Mark &later, bool isSameIteration, bool wasCopiedOut) const;

  const Program &program;

private:
  bool trustLongVectorOps;
  PerPipe<PerPipe<uint16_t>> firstBits{};
};

class Pipes {
public:
  // Whether two marks may share a byte, or with `byLine` a line of the scalar cache.
  using Overlap = function_ref<bool(const Mark &, const Mark &, bool byLine)>;
  using Report = function_ref<void(Fault)>;

  void execute(const Node &node, ArrayRef<const Mark *> marks, const Rules &rules, Overlap overlap, Report report);
  // Returns the set that a wait consumes, or that a set finds still raised. A muted set hands on nothing.
  const Node *flag(const Node &node, int64_t id, bool isMuted, const Rules &rules, Report report);
  void barrier(Pipe pipe);
  // `isInLine` says which marks the flush covers.
  void flushCache(function_ref<bool(const Mark &)> isInLine);
  void awaitWriteBacks();
  // The most order that another core could pass on: too much for a proof, right for a witness.
  void exchange(const Exchange &exchange);
  // Of the loop whose body is at `depth`.
  void endIteration(unsigned depth);
  void finish(Report report) const;

  bool hasSameFlags(const Pipes &other) const;
  // For states with the same flags. Returns whether this one changed; `meet` hears of sets that stand for each other.
  bool join(const Pipes &other, function_ref<void(const Node *, const Node *)> meet);
  void replaceMarks(int fromDepth, function_ref<const Mark *(const Mark *)> replace);
  void keepLatest(size_t count);
  size_t size() const { return entries.size(); }

  // Pipes, then other cores, the iteration that made the access, a copy that has waited for its unit flag, two for each
  // buffer id, and flags.
  static constexpr size_t kAbroad = kPipeCount;
  static constexpr size_t kSameIteration = kAbroad + 1;
  static constexpr size_t kCopiedOut = kSameIteration + 1;
  static constexpr size_t kFirstBufferBit = kCopiedOut + 1;
  static constexpr size_t kFirstFlagBit = kFirstBufferBit + (size_t{2} * kBufferIdCount);

private:
  // No core has flags between more pairs of pipes than this leaves room for.
  using Witnesses = std::bitset<384>;

  enum class Stage : uint8_t {
    InFlight,
    // A scalar store, before and after its line is written back.
    Dirty,
    WritingBack,
    // Its line may be in the scalar cache.
    Cached,
    // A pipe's write that the cached line lacks.
    Stale,
  };

  struct Entry {
    const Mark *mark;
    Stage stage;
    Witnesses witnesses;

    auto key() const { return std::pair{mark->serial, stage}; }
  };

  // Or a buffer id that is held: then `bit` is past all witnesses, and tells the id and the pipe.
  struct Raised {
    size_t bit;
    int64_t id;
    const Node *set;
  };

  void check(const Node &node, const Mark &mark, const Rules &rules, Overlap overlap, Report report,
             std::vector<Entry> &added) const;
  void lockBuffer(const Node &node, int64_t id, const Rules &rules, Report report);
  void noteCopyOut(const Mark &copy);
  void insert(Entry entry);
  void normalize();
  void tell(size_t from, size_t to);
  void retire();

  // Both are sorted.
  std::vector<Entry> entries;
  SmallVector<Raised, 4> raised;
};

} // namespace pw::check
