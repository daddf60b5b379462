// Collects the findings of a launch, and holds the phrases that they share.
#pragma once

#include "device/Observer.h"
#include "device/Strided.h"
#include "report/Finding.h"

#include <concepts>
#include <set>
#include <tuple>

namespace pw::device {

// Thrown to end the launch, after its cause has been reported.
struct Halt {};

class Reporter {
public:
  // True the first time that it is asked about this kind and these sites, in either order.
  bool isNew(FindingKind kind, const Site *site, const Site *other = nullptr);
  // `cause` is when the instruction at fault was issued.
  void add(Epoch cause, Finding finding);
  // Adds a finding with one location, if it is new.
  void addAt(const Origin &origin, FindingKind kind, const std::string &message, Severity severity = Severity::Error);
  [[noreturn]] void failAt(const Origin &origin, FindingKind kind, const std::string &message);

  // In the order of their causes.
  std::vector<Finding> take();

  // The kind of core that findings are about, from now on.
  CoreKind subject = CoreKind::Vector;

private:
  std::set<std::tuple<FindingKind, const Site *, const Site *>> seen;
  std::vector<std::pair<Epoch, Finding>> findings;
};

// One part of a message.
class Piece {
public:
  Piece(const char *text) : words(text) {}
  Piece(std::string_view text) : words(text) {}
  Piece(const std::string &text) : words(text) {}
  Piece(Pipe pipe) : words(nameOf(pipe)) {}
  template <std::integral Number>
  Piece(Number number) : digits(std::to_string(number)) {}

  std::string_view view() const { return digits.empty() ? words : digits; }

private:
  std::string_view words;
  std::string digits;
};

std::string text(std::initializer_list<Piece> pieces);

// "vector core 1 of block 0", "cube core of block 0 of rank 1".
std::string describe(CoreId core);
// "vector core 1 of block 0, iteration 2.7".
std::string describe(const Origin &origin);
// "bytes [0, 64) of UB", "bytes [0, 64) of GM buffer 'x'".
std::string describe(ByteRange range, Memory memory, const Buffer *buffer);
std::string_view verbOf(AccessKind kind);

FindingLocation locate(const Site &site, std::string note = {});

} // namespace pw::device
