// The 3D LoadData, which unrolls an image in L1 into a matrix and loads a window of that.
//
// The image is planes of one block of channels for each pixel. The last plane is narrower if the channels end inside a
// block. The matrix has a row for each place of the filter, and in each row the pixels under its taps, plane by plane.
// With a filter of 1 x 1 the image is an NZ matrix, and this is the usual way to load one.

#include "ascendc/cube/Fractals.h"
#include "isa/Slide.h"

#include <bit>
#include <map>

namespace pw::ascendc {
namespace {

using AscendC::PAD_SIZE;
using enum Hardware;

struct Image {
  int64_t height, width;
  // Left, right, top, bottom.
  std::array<int64_t, PAD_SIZE> margins;
};

struct ImageRegisters {
  // By `FmatrixMode`.
  std::array<std::optional<Image>, 2> images;
  AscendC::LoadDataRepeatParam repeat;
};

// The whole matrix. Its columns count bytes.
struct Unrolled {
  int64_t rows() const { return down.places() * across.places(); }
  int64_t taps() const { return down.taps * across.taps; }
  int64_t rowBytes() const { return taps() * channelBytes; }
  int64_t widthOf(int64_t plane) const { return std::min(kBlockBytes, channelBytes - (plane * kBlockBytes)); }

  isa::Slide down, across;
  int64_t channelBytes;
};

// Rows of the window whose pixels under one tap follow each other, or all lie in a margin.
struct Run {
  int64_t row, count;
  std::optional<int64_t> pixel;
};

// A run of `count` from `first`, again every `stride`. Each starts a new fractal of the result.
struct Span {
  int64_t size(int64_t unit) const { return repeats * isa::roundUp(count, unit); }

  int64_t first, count, stride = 0, repeats = 1;
};

Unrolled unrolledOf(const Image &image, const Unrolling &params, Type type) {
  constexpr int64_t kMoreTaps = 256;
  const auto [left, right, top, bottom] = image.margins;
  return {{image.height, top, bottom, params.filterH + (params.filterSizeH ? kMoreTaps : 0), params.strideH,
           params.dilationFilterH},
          {image.width, left, right, params.filterW + (params.filterSizeW ? kMoreTaps : 0), params.strideW,
           params.dilationFilterW},
          bytesOf(type, params.channelSize)};
}

void checkOperands(const Api &api, const Local &dst, const Local &src, const Unrolling &params) {
  checkPlace(api, {"src", src}, {L1});
  checkPlace(api, {"dst", dst}, {L0A, L0B});
  checkFactorType(api, src.type, /*allowsNibbles=*/true);
  if (src.type.bits < 16 && (api.hardwareOf(dst) == L0B || params.enTranspose))
    reportNotSupported(api,
                       text("for ", nameOf(src.type), api.hardwareOf(dst) == L0B ? " in L0B" : " with enTranspose"));
  if (const uint32_t boundary = api.registers().imageBoundary; boundary != 0 && src.address >= boundary)
    api.fail(text("needs src to start below the boundary at byte ", boundary, " of L1, but it starts at byte ",
                  src.address));
}

void checkFilter(const Api &api, const Unrolling &params, Type type) {
  constexpr int64_t kLongestStride = 63;
  checkRange(api, "strideW", params.strideW, 1, kLongestStride);
  checkRange(api, "strideH", params.strideH, 1, kLongestStride);
  checkRange(api, "dilationFilterW", params.dilationFilterW, 1, UINT8_MAX);
  checkRange(api, "dilationFilterH", params.dilationFilterH, 1, UINT8_MAX);
  checkRange(api, "mStartPt", params.mStartPt, 0, INT16_MAX);
  const unsigned perBlock = kBlockBytes * 8 / type.bits;
  const unsigned fewest = type.bits == 4 ? 8 : 4;
  if (const unsigned rest = params.channelSize % perBlock; rest != 0 && (rest < fewest || !std::has_single_bit(rest)))
    api.fail(text("needs channelSize to be a multiple of ", perBlock, " plus 0 or a power of two from ", fewest,
                  ", but it is ", params.channelSize));
  checkMultiple(api, "kStartPt", params.kStartPt, perBlock);
}

bool hasWork(const Api &api, const Unrolled &matrix, const Unrolling &params) {
  const std::pair<std::string_view, int64_t> sizes[] = {
      {"l1H", matrix.down.length},         {"l1W", matrix.across.length},
      {"filterH", matrix.down.taps},       {"filterW", matrix.across.taps},
      {"kExtension", params.kExtension},   {"mExtension", params.mExtension},
      {"channelSize", params.channelSize}, {"repeatTime", api.state<ImageRegisters>().repeat.repeatTime}};
  return std::ranges::none_of(sizes, [&](const auto &size) { return warnIfZero(api, size.first, size.second == 0); });
}

void checkWindow(const Api &api, const Unrolled &matrix, const Unrolling &params, Type type) {
  const int64_t cols = matrix.taps() * params.channelSize;
  if (params.mStartPt >= matrix.rows() || params.kStartPt >= cols)
    api.fail(text("starts at row ", params.mStartPt, " and column ", params.kStartPt,
                  ", but the image unrolls to a matrix of ", Extent{matrix.rows(), cols}));
  if (params.kStartPt + params.kExtension < cols)
    checkMultiple(api, "kExtension", params.kExtension, kBlockBytes * 8 / type.bits, " short of the last column");
  if (params.mStartPt + params.mExtension < matrix.rows() && type.bits < 32)
    checkMultiple(api, "mExtension", params.mExtension, kFractalLines, " short of the last row");
}

std::vector<Run> runsUnder(const Unrolled &matrix, int64_t tap, const Span &rows) {
  std::vector<Run> runs;
  for (int64_t repeat = 0; repeat < rows.repeats; ++repeat) {
    const int64_t first = rows.first + (repeat * rows.stride);
    const int64_t firstRow = repeat * isa::roundUp(rows.count, kFractalLines);
    const int64_t count = std::min(rows.count, matrix.rows() - first);
    for (int64_t index = 0; index < count; ++index) {
      const std::optional<int64_t> pixel = isa::pixelUnder(matrix.down, matrix.across, first + index, tap);
      if (index > 0 &&
          pixel == (runs.back().pixel ? std::optional(*runs.back().pixel + runs.back().count) : std::nullopt))
        ++runs.back().count;
      else
        runs.push_back({firstRow + index, 1, pixel});
    }
  }
  return runs;
}

class Unroller {
public:
  Unroller(const Api &api, isa::Execution &run, const Local &src, const Unrolled &matrix, const Span &rows)
      : api(api), run(run), src(src), matrix(matrix), rows(rows),
        padding(Grid::filled({src.type.bits == 32 ? Element::U32 : Element::U16, api.registers().imagePadding},
                             {1, kBlockBytes})
                    .as(Element::U8)) {}

  // What lies past the matrix is undefined.
  Grid window(const Span &cols) {
    Grid bytes(Element::U8, {rows.size(kFractalLines), cols.size(kBlockBytes)});
    const int64_t lastRow = rows.first + ((rows.repeats - 1) * rows.stride) + rows.count;
    const int64_t lastCol = cols.first + ((cols.repeats - 1) * cols.stride) + cols.count;
    if (lastRow > matrix.rows() || rows.count % kFractalLines != 0 || lastCol > matrix.rowBytes() ||
        cols.count % kBlockBytes != 0)
      bytes.paste({}, Grid::undefined(Element::U8, bytes.size()));
    for (int64_t repeat = 0; repeat < cols.repeats; ++repeat) {
      const int64_t first = cols.first + (repeat * cols.stride);
      for (int64_t col = first; col < std::min(first + cols.count, matrix.rowBytes());) {
        const auto [plane, inPlane] = std::div(col, matrix.taps() * kBlockBytes);
        copyTap(bytes, (repeat * isa::roundUp(cols.count, kBlockBytes)) + col - first, plane,
                inPlane / matrix.widthOf(plane));
        col += matrix.widthOf(plane);
      }
    }
    return bytes;
  }

private:
  void copyTap(Grid &bytes, int64_t col, int64_t plane, int64_t tap) {
    const int64_t width = matrix.widthOf(plane);
    const int64_t planeStart = plane * matrix.down.length * matrix.across.length * kBlockBytes;
    const auto [found, isNew] = runsOfTaps.try_emplace(tap);
    if (isNew)
      found->second = runsUnder(matrix, tap, rows);
    for (const Run &each : found->second) {
      if (!each.pixel)
        bytes.paste({each.row, col}, padding.firstRowRepeated(each.count), {}, {each.count, width});
      for (int64_t done = 0; each.pixel && done < each.count;) {
        const Grid pixels = read(planeStart + ((*each.pixel + done) * width), {each.count - done, width});
        bytes.paste({each.row + done, col}, pixels);
        done += pixels.rows();
      }
    }
  }

  // Fewer pixels, if they reach the boundary. Past it, addresses start again from that of L1.
  Grid read(int64_t offset, Extent size) {
    int64_t address = src.address + offset;
    if (const int64_t boundary = api.registers().imageBoundary; boundary != 0) {
      address %= boundary;
      size.rows = std::min(size.rows, isa::roundUp(boundary - address, size.cols) / size.cols);
    }
    if (address == src.address + offset)
      checkAccess(api, AccessKind::Read, "src", src, {offset, size.rows * size.cols});
    return run.read("src", matrixAt(Memory::Mat, address, Element::U8, size), size, isa::kAtAnyElement);
  }

  const Api &api;
  isa::Execution &run;
  const Local &src;
  const Unrolled &matrix;
  Span rows;
  Grid padding;
  std::map<int64_t, std::vector<Run>> runsOfTaps;
};

void loadImage(const Api &api, const Local &dst, const Local &src, const Unrolling &params) {
  checkOperands(api, dst, src, params);
  checkFilter(api, params, src.type);
  const ImageRegisters &registers = api.state<ImageRegisters>();
  const std::optional<Image> &image = registers.images[params.fMatrixCtrl ? 1 : 0];
  if (!image)
    api.fail(text("needs a call of SetFmatrix with ", params.fMatrixCtrl ? "FMATRIX_RIGHT" : "FMATRIX_LEFT",
                  " first, but this core has made none"),
             FindingKind::ApiMisuse);
  const Unrolled matrix = unrolledOf(*image, params, src.type);
  if (!hasWork(api, matrix, params))
    return;
  checkWindow(api, matrix, params, src.type);

  Span rows{params.mStartPt, params.mExtension};
  Span cols{bytesOf(src.type, params.kStartPt), ((params.kExtension * src.type.bits) + 7) / 8};
  const bool repeatsDown = registers.repeat.repeatMode == 0;
  Span &repeated = repeatsDown ? rows : cols;
  repeated.repeats = registers.repeat.repeatTime;
  repeated.stride = registers.repeat.repeatStride * (repeatsDown ? kFractalLines : kBlockBytes);

  // L0B holds the window as it is, in ZN, which the vendor calls transposed.
  const bool isInL0B = api.hardwareOf(dst) == L0B;
  const bool transposes = params.enTranspose && !isInL0B;
  const Element element = elementOf(src.type);
  const Extent size{isInL0B && rows.repeats == 1 ? rows.count : rows.size(kFractalLines),
                    cols.size(kBlockBytes) / bytesOf(element)};
  const isa::Tile tile =
      matrixIn(api, AccessKind::Write, {"dst", dst}, element, transposes ? isa::transposed(size) : size);
  // Before room is made for the window, which may be of any size.
  checkRange(api, "the bytes that it loads", tile.layout.byteSize(), 0, capacityOf(tile.memory, api.core.arch()));
  isa::Execution run(api.core, Pipe::Mte1);
  const Grid values = Unroller(api, run, src, matrix, rows).window(cols).as(element).window({}, size);
  run.write("dst", tile, transposes ? values.transposed() : values);
}

} // namespace

void setImage(const Call &call, uint16_t height, uint16_t width, const uint8_t margins[PAD_SIZE],
              AscendC::FmatrixMode which) {
  const Api api(call);
  checkRange(api, "l1H", height, 0, INT16_MAX);
  checkRange(api, "l1W", width, 0, INT16_MAX);
  checkRange(api, "fmatrixMode", static_cast<int>(which), 0, 1);
  if (!margins)
    api.fail("needs an array as padList, but it is null");
  api.state<ImageRegisters>().images[static_cast<size_t>(which)] = {
      height, width, {margins[0], margins[1], margins[2], margins[3]}};
}

void setImagePadding(const Call &call, Type type, uint64_t bits) {
  // A narrow value is repeated to 16 bits.
  for (uint32_t width = type.bits; width < 16; width *= 2)
    bits |= bits << width;
  Api(call).registers().imagePadding = bits;
}

void setImageBoundary(const Call &call, uint32_t address) {
  constexpr int64_t kLeastBoundary = 1024;
  const Api api(call);
  if (address != 0)
    checkRange(api, "a boundaryValue other than 0", address, kLeastBoundary, UINT32_MAX);
  api.registers().imageBoundary = address;
}

void setImageRepeat(const Call &call, const AscendC::LoadDataRepeatParam &params) {
  const Api api(call);
  checkRange(api, "repeatMode", params.repeatMode, 0, 1);
  api.state<ImageRegisters>().repeat = params;
}

void loadImage(const Call &call, const Local &dst, const Local &src, const Unrolling &params) {
  if (const Api api(call); runsHere(api))
    loadImage(api, dst, src, params);
}

void loadImage(const Call &call, const Local &dst, const Local &src, const AscendC::LoadData3DParamsV2Pro &params) {
  const auto window = std::bit_cast<std::array<uint16_t, 4>>(params.extConfig);
  const auto filter = std::bit_cast<std::array<uint8_t, 8>>(params.filterConfig);
  loadImage(call, dst, src,
            Unrolling{params.channelSize, window[0], window[1], window[2], window[3], filter[0], filter[1], filter[2],
                      filter[3], filter[4], filter[5], params.enTranspose, params.enSmallK, params.filterSizeW,
                      params.filterSizeH, params.fMatrixCtrl});
}

} // namespace pw::ascendc
