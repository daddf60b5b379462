#include "oplib/authoring/Inspect.h"

#include "oplib/authoring/Workshop.h"

#include <llvm/ADT/StringExtras.h>

namespace pw::oplib {
namespace {

std::optional<Tensor> parseTensor(StringRef text) {
  if (text == "null")
    return std::nullopt;
  const auto [typeName, rest] = text.split(':');
  const auto [sides, formatName] = rest.split(':');
  const std::optional<ge::DataType> type = typeNamed(typeName);
  const std::optional<ge::Format> format = formatNamed(formatName.empty() ? "ND" : formatName);
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(sides, words, "x,");
  Dims shape(words.size());
  bool isValid = type && format;
  for (const auto [word, side] : llvm::zip(words, shape))
    isValid &= llvm::to_integer(word, side, 10);
  if (!isValid || !elementCountOf(shape))
    throw Failure(kCannotStart, "expected a tensor such as float16, float32:8x256 or int8:2x4:ND, not '" + text + "'");
  Tensor tensor{View::dense(*type, shape)};
  tensor.format = *format;
  return tensor;
}

void printPackages(const Catalog &catalog, llvm::raw_ostream &out,
                   llvm::function_ref<std::string(const Package &)> note) {
  out << "Packages for " << catalog.soc << ", by priority:\n";
  for (const auto &[index, package] : llvm::enumerate(catalog.packages))
    out << "  " << index + 1 << ". " << package.name << " (" << package.root.string() << ")" << note(package) << '\n';
}

std::vector<std::string> hiddenBy(const Catalog &catalog, const Package &server, StringRef name) {
  std::vector<std::string> hidden;
  for (const Package &package : catalog.packages)
    if (&package > &server && !catalog.configFilesOf(package, name).empty())
      hidden.push_back(package.name);
  return hidden;
}

std::string partOf(const Catalog &catalog, const Operator &found, const Package &package, StringRef name) {
  if (&package == found.package)
    return ": serves it, with " + found.selector->config.path.string();
  if (catalog.configFilesOf(package, name).empty())
    return ": has no binary config of it";
  return found.package && &package > found.package ? ": has it too, but comes later"
                                                   : ": its binary config does not load";
}

void printKernel(const KernelInfo &kernel, llvm::raw_ostream &out) {
  out << "Binary: " << kernel.binaryPath().string() << (isPresent(kernel.binaryPath()) ? "" : " (missing)") << '\n';
  if (const std::optional<StaticLaunch> &fixed = kernel.staticLaunch)
    out << "  " << fixed->blocks << " blocks, with no tiling\n";
  if (!kernel.entryPoints) {
    out << "  entry point " << kernel.entryPointOf(0) << ", " << nameOf(kernel.usualTask.type) << '\n';
    return;
  }
  for (const auto &[key, name] : *kernel.entryPoints)
    out << "  tiling key " << key << ": " << name << ", " << nameOf(kernel.taskOf(key).type) << '\n';
}

} // namespace

Operand parseOperand(StringRef text) {
  if (!text.contains('+'))
    return parseTensor(text);
  std::vector<std::optional<Tensor>> members;
  for (const StringRef member : llvm::split(text.rtrim('+'), '+'))
    members.push_back(parseTensor(member));
  return Operand::list(members);
}

Attribute parseAttribute(StringRef text) {
  const std::optional<llvm::json::Value> value =
      text.count('[') + text.count('{') > 1 ? std::nullopt : llvm::expectedToOptional(llvm::json::parse(text));
  if (!value)
    return text.str();
  if (const std::optional<bool> flag = value->getAsBoolean())
    return *flag;
  if (value->getAsInteger() && !text.contains('.'))
    return *value->getAsInteger();
  if (const std::optional<double> real = value->getAsNumber())
    return static_cast<float>(*real);
  llvm::json::Path::Root ignored;
  if (std::vector<int64_t> integers; fromJSON(*value, integers, ignored))
    return integers;
  if (std::vector<double> reals; fromJSON(*value, reals, ignored))
    return std::vector<float>(reals.begin(), reals.end());
  return value->getAsString().value_or(text).str();
}

bool listOperators(Catalog &catalog, llvm::raw_ostream &out) {
  printPackages(catalog, out, [](const Package &) { return ""; });
  out << "\nOperators:\n";
  bool isSound = true;
  for (const std::string &name : catalog.opsInfo.operatorNames()) {
    const Operator &found = catalog.find(name);
    out << llvm::formatv("  {0,-24} ", name);
    isSound &= found.passedOver.empty();
    if (!found.package) {
      out << (found.passedOver.empty() ? "no binary config" : found.passedOver.front().what()) << '\n';
      continue;
    }
    const size_t count = found.selector->config.entries.size();
    const std::vector<std::string> hidden = hiddenBy(catalog, *found.package, name);
    out << found.package->name << ", " << count << (count == 1 ? " entry" : " entries")
        << (found.staticKernels.empty() ? "" : ", static kernels")
        << (hidden.empty() ? "" : ", overrides " + llvm::join(hidden, " and ")) << '\n';
  }
  return isSound;
}

bool explainCall(Catalog &catalog, const Call &call, llvm::raw_ostream &out) {
  const std::string &name = call.operatorName;
  const Operator &found = catalog.find(name);
  printPackages(catalog, out, [&](const Package &package) { return partOf(catalog, found, package, name); });
  if (found.selector && call.inputs.empty() && call.outputs.empty()) {
    out << "\nIt takes:\n";
    for (const BinaryEntry &entry : found.selector->config.entries)
      out << "  " << found.selector->describe(entry, name) << '\n';
    return found.passedOver.empty();
  }
  out << '\n';
  if (const std::optional<SimplifiedKey> key =
          found.staticKernels.empty() ? std::nullopt : found.staticKernels.keyOf(call))
    out << (found.staticKernels.find(call, catalog.cores) ? "A" : "No") << " static kernel has the key "
        << key->textFor(name) << '\n';
  const Choice choice = catalog.choose(call);
  if (choice.entry)
    out << "Wanted: " << found.selector->describe(call) << "\nEntry:  " << found.selector->describe(*choice.entry, name)
        << '\n';
  printKernel(*choice.kernel, out);
  return found.passedOver.empty() && isPresent(choice.kernel->binaryPath());
}

} // namespace pw::oplib
