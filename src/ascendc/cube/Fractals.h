// What the APIs of the cube family share: the core that runs them, and tensors seen as matrices of fractals.
#pragma once

#include "ascendc/core/Checks.h"
#include "ascendc/core/Operation.h"
#include "ascendc/library/cube.h"
#include "isa/Execution.h"

namespace pw::ascendc {

// A fractal of L1, L0A or L0B has this many lines of one block each. One of L0C is a square.
inline constexpr int64_t kFractalLines = 16;
inline constexpr int64_t kFractalBytes = kFractalLines * kBlockBytes;

// Says whether this core has a cube unit. Ends the launch on a device whose layouts are not those of A2 and A3.
bool runsHere(const Api &api);

// The operand is in one of these memories, at a multiple of that memory's unit.
void checkPlace(const Api &api, const NamedLocal &operand, std::initializer_list<Hardware> allowed);
// `condition` ends the rule: " in NZ".
void checkMultiple(const Api &api, std::string_view parameter, int64_t value, int64_t unit,
                   std::string_view condition = {});
// Of the types that a 3D or a transposing load takes.
void checkFactorType(const Api &api, Type type, bool allowsNibbles);

// A matrix of `size` elements as a product's operand lies in `memory`, with no gaps between its whole fractals: ZZ in
// L0A, ZN in L0B and NZ in L0C. In any other memory it is plain rows.
isa::Tile matrixAt(Memory memory, int64_t address, Element element, Extent size);
// Likewise at the start of a tensor, which is checked for that access.
isa::Tile matrixIn(const Api &api, AccessKind kind, const NamedLocal &operand, Element element, Extent size);

} // namespace pw::ascendc
