#include "python/Job.h"

#include "arrays/Dtype.h"
#include "check/Check.h"
#include "cli/CheckKernel.h"
#include "cli/CompileForFindings.h"
#include "cli/Files.h"
#include "cli/PrintIr.h"
#include "cli/Verdict.h"
#include "emit/EmitCpp.h"
#include "profile/Page.h"
#include "profile/Trace.h"

namespace pw::python {

namespace json = llvm::json;

// Python has made it little-endian and put it in C order.
static llvm::Expected<Array> arrayOf(const Fields &given, Element element) {
  if (llvm::Error error = Dtype::holding(element, given.text("dtype")).takeError())
    return error;
  Array array{.element = element, .bytes = given.bytes()};
  for (const json::Value &size : given.list("shape"))
    array.shape.push_back(*size.getAsInteger());
  return array;
}

Job::Job(const Fields &request, const std::atomic<bool> &isCancelled)
    : request(request), isCancelled(isCancelled), options(pipelineOptionsOf(request)) {}

json::Object Job::answer() {
  const auto command = request.choice(
      "command", {{"check", &Job::check}, {"run", &Job::run}, {"compile", &Job::compile}}, &Job::compile);
  const std::span<const std::byte> source = request.nested("source").bytes();
  const StringRef text(reinterpret_cast<const char *>(source.data()), source.size());
  findings = compileForFindings(kernel, textBufferOf({text.begin(), text.end()}, request.text("name")), options);
  json::Object report = (this->*command)();
  for (auto [finding, object] : llvm::zip_equal(findings, *report.getArray("findings")))
    (*object.getAsObject())["text"] = jsonText(textOf(finding, kernel));
  return report;
}

json::Object Job::compile() {
  const bool wantsIr = request.choice("emit", {{"cpp", false}, {"ir", true}}, false);
  std::string code;
  llvm::raw_string_ostream out(code);
  const auto print = [&](std::vector<Finding> &) {
    if (wantsIr)
      printIr(*kernel.module, out);
    else // A failure is among the findings.
      (void)emitCpp(*kernel.module, archOf(*kernel.module), out, options.tracesAddPtr);
  };
  if (!hasErrors(findings))
    llvm::append_range(findings, collectFindings(kernel, print));
  json::Object report = jsonOf(hasErrors(findings) ? "faulty" : "clean", findings);
  report["code"] = jsonText(code);
  return report;
}

json::Object Job::check() {
  addCheckerFindings(kernel, options, findings);
  return jsonOf(nameOf(verdictOf(findings)), findings);
}

SimulationOptions Job::simulationOptions() const {
  SimulationOptions chosen;
  chosen.blocks = request.number("block_dim", 1, device::kMaxBlocks, chosen.blocks);
  if (request.has("ranks"))
    chosen.ranks = request.number("ranks", 1, interp::kMaxRanks, 1);
  device::Options &device = chosen.device;
  device.sanitize = request.flag("sanitize", device.sanitize);
  device.trustLongVectorOps = options.sync.trustLongVectorOps;
  device.stepLimit = request.number("step_limit", 0, UINT64_MAX, device.stepLimit);
  device.threads = request.number("threads", 0, UINT_MAX, device.threads);
  device.onProgress = [this](const device::Progress &) {
    if (isCancelled)
      throw Refusal{"the run was interrupted"};
  };
  return chosen;
}

void Job::bindArguments() {
  interp::Ranks &ranks = simulation->ranks();
  for (const json::Value &each : request.list("arguments")) {
    const Fields argument(each);
    const StringRef key = argument.text("key");
    refuseIf(argument.has("array")
                 ? ranks.hold(key, [&](Element element) { return arrayOf(argument.nested("array"), element); })
                 : ranks.set(key, argument.text("value")),
             "argument " + key + ": ");
  }
  refuseIf(ranks.setDefaults(request.number("seed", 0, UINT64_MAX, 0)));
}

std::set<unsigned> Job::wantedOutputs() {
  std::set<unsigned> pointers, named;
  for (const interp::Parameters &parameters : simulation->ranks().each())
    for (const unsigned position : llvm::make_first_range(parameters.tensors()))
      pointers.insert(position);
  for (const json::Value &each : request.list("outputs")) {
    const StringRef key = *each.getAsString();
    unsigned position = 0;
    refuseIf(simulation->ranks().each().front().positionOf(key).moveInto(position), "outputs: ");
    if (!pointers.contains(position))
      throw Refusal{"outputs: parameter " + key.str() + " has no buffer"};
    named.insert(position);
  }
  return request.has("outputs") ? named : pointers;
}

json::Array Job::describeOutputs(const std::set<unsigned> &wanted) {
  json::Array outputs;
  for (const interp::Parameters &parameters : simulation->ranks().each())
    for (const auto &[position, tensor] : parameters.tensors())
      if (wanted.contains(position))
        outputs.push_back(json::Object{{"position", position},
                                       {"name", jsonText(tensor.buffer->name())},
                                       {"dtype", Dtype::of(tensor.element).descr()},
                                       {"shape", tensor.shape()},
                                       {"address", std::bit_cast<uint64_t>(tensor.contents().data())}});
  return outputs;
}

json::Object Job::run() {
  const SimulationOptions chosen = simulationOptions();
  const bool wantsProfile = request.flag("profile");
  if (wantsProfile && chosen.ranks > 1)
    throw Refusal{"profile: the timing model knows one device, and ranks asks for several"};
  if (hasErrors(findings))
    return runReportOf(findings, {});
  interp::Entry entry;
  refuseIf(interp::findEntry(*kernel.module, request.text("entry")).moveInto(entry));
  simulation.emplace(*kernel.module, entry, chosen);
  bindArguments();
  const std::set<unsigned> wanted = wantedOutputs();

  json::Object report;
  timing::Timeline timeline;
  simulation->launch(wantsProfile ? &timeline : nullptr, [&](ArrayRef<Finding> seen, const timing::Summary &timing) {
    llvm::append_range(findings, seen);
    report = runReportOf(findings, timing);
    if (!wantsProfile)
      return;
    const std::string page = profile::pageOf({kernel.name(), kernel.text(), archOf(*kernel.module)}, report, timeline);
    report["page"] = jsonText(page);
    report["trace"] = jsonText(profile::traceOf(timeline));
  });
  report["outputs"] = describeOutputs(wanted);
  return report;
}

} // namespace pw::python
