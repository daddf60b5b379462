#include "validate/board/Export.h"

#include "dialect/InstrOp.h"
#include "emit/CppTypes.h"
#include "launchable/Launchable.h"

#include <llvm/ADT/StringExtras.h>

namespace pw::validate {
namespace {

constexpr llvm::StringLiteral kMain =
#include "validate/HostMain.inc"
    ;

// The same for all cases, so no kernel's name can clash with the host program's.
constexpr StringRef kEntryName = "pipewright_case";

constexpr const char *kLaunch = R"(// Written by `pipewright validate --export`.
#include "pto/pto-inst.hpp"
using namespace pto;

{0};

template <typename Float>
static Float fromBits(uint64_t bits) {{
  Float value;
  __builtin_memcpy(static_cast<void *>(&value), &bits, sizeof(value));
  return value;
}

void launchKernel(void *const *buffers, void *stream) {{
  {1}<<<{2}, nullptr, stream>>>({3});
}
)";

bool isSyncArea(const interp::Entry &entry, unsigned position) {
  return llvm::any_of(entry.functions(), [&](func::FuncOp function) {
    return position < function.getNumArguments() && llvm::any_of(
                                                        function.getArgument(position).getUsers(),
                                                        [](Operation *user) {
                                                          auto instr = dyn_cast<InstrOp>(user);
                                                          return instr && instr.is("set_ffts");
                                                        });
  });
}

std::string literalOf(interp::Word word, Type type, StringRef cppType) {
  if (llvm::isa<FloatType>(type))
    return llvm::formatv("fromBits<{0}>({1:x})", cppType, interp::unsignedOf(word, interp::widthOf(type)));
  return llvm::formatv("({0}){1}", cppType, word == INT64_MIN ? "INT64_MIN" : std::to_string(word));
}

// A parameter follows the core by its name, unless the case has given it a value.
void unnameScalarsWithValues(const interp::Entry &entry, const interp::Parameters &parameters) {
  for (func::FuncOp function : entry.functions())
    for (BlockArgument parameter : function.getArguments())
      if (parameters.hasScalar(parameter))
        parameter.setLoc(UnknownLoc::get(function.getContext()));
}

// A view may span far more than the kernel touches.
int64_t bytesToExport(const interp::Tensor &tensor) {
  return tensor.isGiven ? tensor.buffer->size()
                        : static_cast<int64_t>(llvm::alignTo(tensor.buffer->highWater(), bytesOf(tensor.element)));
}

// Without an expected output, what the virtual NPU wrote stands in.
Manifest manifestOf(ModuleOp module, const interp::Entry &entry, ArrayRef<Output> outputs,
                    const interp::Parameters &before, const interp::Parameters &after) {
  Manifest manifest{.arch = std::string(nameOf(archOf(module))),
                    .cores = !entry.cube     ? "vector"
                             : !entry.vector ? "cube"
                                             : "mix",
                    .reference = Reference::ExpectedOutput};
  for (const Output &output : outputs)
    manifest.outputs[output.position] = output.expectation;
  if (!outputs.empty())
    return manifest;
  for (const auto &[position, tensor] : after.tensors()) {
    const int64_t bytes = bytesToExport(tensor);
    const std::span<const std::byte> contents = tensor.buffer->contents(bytes);
    if (isSyncArea(entry, position) ||
        asText(contents) == asText(before.tensors().at(position).buffer->contents(bytes)))
      continue;
    const bool isWhole = std::ssize(tensor.contents()) == bytes;
    manifest.outputs[position] = {
        labelOf(parameterAt(entry, position)),
        tensor.element,
        {tensor.element, isWhole ? tensor.shape() : std::vector{bytes / bytesOf(tensor.element)}, contents}};
  }
  manifest.reference = manifest.outputs.empty() ? Reference::Nothing : Reference::VirtualNpu;
  return manifest;
}

} // namespace

Error exportCase(const Case &exported, ModuleOp module, const interp::Entry &entry, const interp::Parameters &after,
                 const Folder &folder) {
  device::GlobalMemory memory;
  interp::Ranks fresh(entry, memory, exported.ranks);
  Expected<std::vector<Output>> outputs = bindArguments(exported, entry, fresh);
  if (!outputs)
    return outputs.takeError();
  const interp::Parameters &before = fresh.each().front();
  const Manifest manifest = manifestOf(module, entry, *outputs, before, after);
  if (Error error = folder.writeManifest(manifest))
    return error;

  unnameScalarsWithValues(entry, before);
  emit::CppTypes types;
  std::string buffers, arguments;
  unsigned bufferCount = 0;
  for (const BlockArgument parameter : hostParametersOf(entry)) {
    const unsigned position = parameter.getArgNumber();
    const StringRef type = types.of(parameter.getType());
    arguments += arguments.empty() ? "\n      " : ",\n      ";
    if (!interp::pointeeOf(parameter)) {
      arguments += literalOf(before.scalarOf(parameter), parameter.getType(), type);
      continue;
    }
    arguments += llvm::formatv("({0})buffers[{1}]", type, bufferCount++);
    if (isSyncArea(entry, position)) {
      buffers += "    {nullptr, nullptr, 0},\n";
      continue;
    }
    const int64_t bytes = bytesToExport(after.tensors().at(position));
    buffers +=
        llvm::formatv("    {{\"{0}\", {1}, {2}},\n", inputFileOf(position),
                      manifest.outputs.contains(position) ? '"' + outputFileOf(position) + '"' : "nullptr", bytes);
    if (Error error =
            folder.write(inputFileOf(position), asText(before.tensors().at(position).buffer->contents(bytes))))
      return error;
  }

  const std::string launch =
      llvm::formatv(kLaunch, launchedSignatureOf(entry, kEntryName), kEntryName, exported.blocks, arguments);
  std::string kernel;
  llvm::raw_string_ostream out(kernel);
  if (failed(printLaunchable(module, entry, kEntryName, out)))
    return errorAt(exported.kernel, "the kernel has no form in C++");
  if (Error error = folder.write(kKernelSource, kernel))
    return error;
  if (Error error = folder.write(kLaunchSource, launch))
    return error;
  return folder.write(kMainSource,
                      fillIn(kMain, {{"buffers", buffers}, {"noDevice", std::to_string(kExitWithoutDevice)}}));
}

} // namespace pw::validate
