#include "validate/Arguments.h"

#include "dialect/SourceNames.h"

namespace pw::validate {
namespace {

Error fail(const Twine &message) { return llvm::createStringError(message); }

Expected<Expectation> expectationOf(const Argument &argument, BlockArgument parameter, unsigned rank) {
  const std::optional<Element> element = interp::pointeeOf(parameter);
  if (!element)
    return fail("it has an expected output, but is not a pointer");
  Expectation expectation{labelOf(parameter), argument.element.value_or(*element), {}, argument.tolerance};
  if (bytesOf(expectation.element) != bytesOf(*element) || (expectation.element != *element && !isInteger(*element)))
    return fail(llvm::formatv("its dtype is {0}, but it points to {1}", nameOf(expectation.element), nameOf(*element)));
  const std::string path = interp::withRank(argument.expected, rank);
  if (Error error = readExpected(path, expectation.element).moveInto(expectation.wanted))
    return fail(path + ": " + llvm::toString(std::move(error)));
  if (expectation.wanted.bytes.empty())
    return fail(path + ": the expected output has no elements");
  return expectation;
}

// An output that the case gives no first contents starts as zeros, as many as are expected.
Error holdZeros(interp::Parameters &parameters, StringRef key, const Array &wanted) {
  Expected<BlockArgument> pointer = parameters.claimPointer(key);
  if (!pointer)
    return pointer.takeError();
  const Element element = *interp::pointeeOf(*pointer);
  const std::vector<std::byte> zeros(elementCountOf(wanted) * bytesOf(element));
  parameters.hold(*pointer, {element, wanted.shape, zeros});
  return Error::success();
}

Error bindOne(const Argument &argument, const interp::Entry &entry, interp::Ranks &ranks,
              std::vector<Output> &outputs) {
  Expected<unsigned> position = ranks.each().front().positionOf(argument.key);
  if (!position)
    return position.takeError();
  if (!argument.value.empty())
    if (Error error = ranks.set(argument.key, argument.value))
      return isArrayFileName(argument.value) ? fail(argument.value + ": " + llvm::toString(std::move(error)))
                                             : std::move(error);
  if (argument.expected.empty())
    return Error::success();
  for (auto [rank, parameters] : llvm::enumerate(ranks.each())) {
    Output &output = outputs.emplace_back(Output{static_cast<unsigned>(rank), *position});
    if (Error error = expectationOf(argument, parameterAt(entry, *position), rank).moveInto(output.expectation))
      return error;
    if (ranks.each().size() > 1)
      output.expectation.label += " of rank " + std::to_string(rank);
    if (argument.value.empty())
      if (Error error = holdZeros(parameters, argument.key, output.expectation.wanted))
        return error;
    if (!parameters.tensors().contains(*position))
      return fail("it has an expected output, but no buffer of its own");
  }
  return Error::success();
}

} // namespace

Expected<std::vector<Output>> bindArguments(const Case &bound, const interp::Entry &entry, interp::Ranks &ranks) {
  const auto about = [&](const Twine &what, Error error) {
    return errorAt(bound.path, what + llvm::toString(std::move(error)));
  };
  std::vector<Output> outputs;
  for (const Argument &argument : bound.arguments)
    if (Error error = bindOne(argument, entry, ranks, outputs))
      return about("argument " + argument.key + ": ", std::move(error));
  if (Error error = ranks.setScalars(bound.scalars))
    return about("scalars: ", std::move(error));
  if (Error error = ranks.setDefaults(bound.seed))
    return about("", std::move(error));
  return outputs;
}

BlockArgument parameterAt(const interp::Entry &entry, unsigned position) {
  for (func::FuncOp function : entry.functions())
    if (position < function.getNumArguments())
      return function.getArgument(position);
  return {};
}

std::string labelOf(BlockArgument parameter) {
  const std::string plain = "arg" + std::to_string(parameter.getArgNumber());
  const std::string name = sourceNameOf(parameter);
  return name.empty() || name == "%" + plain ? plain : plain + " (" + name + ")";
}

} // namespace pw::validate
