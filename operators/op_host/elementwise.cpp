#include "common.h"

namespace builtin {
namespace {

const Types kTypes{ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16,  ge::DT_INT64, ge::DT_INT32,
                   ge::DT_INT16, ge::DT_INT8,    ge::DT_UINT8, ge::DT_BOOL};

bool broadcastsTo(const Sides &sides, const Sides &shape) {
  return sides.size() <= shape.size() &&
         std::equal(sides.rbegin(), sides.rend(), shape.rbegin(),
                    [](int64_t side, int64_t full) { return side == 1 || side == full; });
}

ge::graphStatus tileWithAlpha(gert::TilingContext *context, float alpha, int64_t integerAlpha) {
  const Sides shape = sidesOf(context->GetOutputShape(0));
  const size_t inputCount = context->GetComputeNodeInputNum();
  std::vector<Sides> strides{broadcastStrides(shape, shape.size())};
  for (size_t input = 0; input < inputCount; ++input) {
    const Sides sides = sidesOf(context->GetInputShape(input));
    if (!broadcastsTo(sides, shape))
      return context->Refuse("an input does not broadcast to the shape of the output");
    strides.push_back(broadcastStrides(sides, shape.size()));
  }
  std::vector<Dimension> dimensions = collapse(shape, strides);
  while (dimensions.size() < 2)
    dimensions.insert(dimensions.begin(), {1, Sides(strides.size(), 0)});
  if (!fitsWalk(dimensions))
    return context->Refuse(kTooManyDimensions);

  const Walk walk = walkOver(dimensions);
  *context->GetTilingData<ElementwiseTiling>() = {walk,
                                                  stepsOver(dimensions, 0),
                                                  typeOf(context->GetInputDesc(0)),
                                                  typeOf(context->GetOutputDesc(0)),
                                                  static_cast<int64_t>(inputCount),
                                                  integerAlpha,
                                                  alpha};
  for (size_t input = 0; input < inputCount; ++input)
    if (context->GetRawTilingData()->Append(stepsOver(dimensions, input + 1)) != ge::GRAPH_SUCCESS)
      return context->Refuse("the list is too long for the tiling data");
  return dealOutTiles(context, walk, kElementwiseTiles);
}

ge::graphStatus tilePlain(gert::TilingContext *context) { return tileWithAlpha(context, 1, 1); }

ge::graphStatus tileAdd(gert::TilingContext *context) {
  return tileWithAlpha(context, *context->GetAttrs()->GetFloat(0), *context->GetAttrs()->GetInt(1));
}

struct Binary : Definition {
  Binary(const char *name, gert::TilingFunction tile) : Definition(name, tile) {
    Input("x1").DataType(kTypes);
    Input("x2").DataType(kTypes);
    Output("y").DataType(kTypes);
  }
};

struct Add : Binary {
  explicit Add(const char *name) : Binary(name, tileAdd) {
    Attr("alpha").Float(1);
    // A float could not hold every integer.
    Attr("integer_alpha").Int(1);
  }
};

struct Mul : Binary {
  explicit Mul(const char *name) : Binary(name, tilePlain) {}
};

struct AddN : Definition {
  explicit AddN(const char *name) : Definition(name, tilePlain) {
    Input("x").ParamType(ops::DYNAMIC).DataType(kTypes);
    Output("y").DataType(kTypes);
  }
};

// Only what type promotion needs: nothing becomes bool, and no float an integer.
struct Cast : Definition {
  explicit Cast(const char *name) : Definition(name, tilePlain) {
    const auto isFloat = [](ge::DataType type) { return std::count(kFloatTypes.begin(), kFloatTypes.end(), type) > 0; };
    Types sources;
    Types results;
    for (const ge::DataType from : kTypes)
      for (const ge::DataType to : kTypes)
        if (from != to && to != ge::DT_BOOL && (isFloat(to) || !isFloat(from))) {
          sources.push_back(from);
          results.push_back(to);
        }
    Input("x").DataType(sources);
    Output("y").DataType(results);
  }
};

OP_ADD(Add);
OP_ADD(Mul);
OP_ADD(AddN);
OP_ADD(Cast);

} // namespace
} // namespace builtin
