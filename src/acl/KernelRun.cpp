#include "acl/KernelRun.h"

#include "acl/Board.h"
#include "acl/Contexts.h"
#include "acl/Findings.h"
#include "acl/KernelFrames.h"
#include "acl/LaunchMemory.h"
#include "acl/PlainPointers.h"
#include "acl/Recording.h"
#include "device/Limits.h"
#include "target/Soc.h"
#include "timing/Model.h"

namespace pw::acl {
namespace {

Arch archOf(const Function &function) { return static_cast<Arch>(function.kernel.arch); }

void check(const LaunchRequest &request) {
  const Function &function = *request.function;
  const auto invalid = [&](std::initializer_list<device::Piece> message) {
    refuse(ACL_ERROR_RT_PARAM_INVALID, {"the kernel '", function.name, "' ", text(message)});
  };
  if (request.blocks < 0 || request.blocks > device::kMaxBlocks)
    invalid({"is given ", request.blocks, " blocks, and the most is ", device::kMaxBlocks});
  if (const int64_t most = capacityOf(Memory::Vec, archOf(function)); std::cmp_greater(request.dynamicUbBytes, most))
    invalid({"is given ", request.dynamicUbBytes, " bytes of dynamic UB, and UB has ", most});
  if (request.arguments.size() < function.argumentBytes())
    invalid({"takes ", function.argumentBytes(), " bytes of arguments, and is given ", request.arguments.size()});
  if (request.engine == ACL_RT_ENGINE_TYPE_AIV && !function.kernel.vector)
    invalid({"has no code for the vector engine"});
  if ((function.kernel.cubeCores > 0 && !function.kernel.cube) ||
      (function.kernel.vectorCores > 0 && !function.kernel.vector))
    invalid({"was not built for each kind of its cores; a template must also be instantiated where __CCE_AICORE__ is "
             "defined"});
  for (const auto [slot, data] : request.placeHolders)
    if (size_t{slot} + sizeof(void *) > request.arguments.size() || data > request.arguments.size())
      invalid({"has a placeholder from byte ", slot, " to byte ", data, " in ", request.arguments.size(),
               " bytes of arguments"});
}

aclError codeOf(const Finding &fault) {
  if (fault.kind == FindingKind::Deadlock || fault.kind == FindingKind::StepLimit)
    return fault.isOnCubeCore ? ACL_ERROR_RT_AICORE_TIMEOUT : ACL_ERROR_RT_VECTOR_CORE_TIMEOUT;
  return fault.isOnCubeCore ? ACL_ERROR_RT_AICORE_EXCEPTION : ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
}

class KernelRun {
public:
  KernelRun(const LaunchRequest &request, const Moment &moment, Progress &progress)
      : request(request), function(*request.function), moment(moment), progress(progress),
        usesCube(function.kernel.cube && request.engine == ACL_RT_ENGINE_TYPE_AIC) {}

  void start() {
    if (board().arch.value_or(archOf(function)) != archOf(function))
      return fail(FindingKind::Unsupported,
                  text({"was built for ", nameOf(archOf(function)), ", but the SoC is ", board().soc,
                        "; PIPEWRIGHT_SOC=", defaultSocOf(archOf(function)), " chooses one that fits"}));
    try {
      execute();
    } catch (const std::exception &error) {
      fail(FindingKind::InvalidOperand, text({"ends with an exception: ", error.what()}));
    } catch (...) {
      fail(FindingKind::InvalidOperand, "ends with an exception");
    }
  }

private:
  void execute() {
    device::Options options = settings().device;
    // Blocks that wait for each other hang unless each has a core.
    options.residentBlocks = usesCube ? board().cores.cube : board().cores.vector;
    device::Device device(archOf(function), options);
    LaunchMemory memory(device, request);
    timing::Timeline timeline;
    timing::Model model(device, usesCube, traceHasRoom() ? &timeline : nullptr);
    device.observe(model);

    bridge::CurrentLaunch launch{request.blockOffset,
                                 static_cast<uint32_t>(request.dynamicUbBytes),
                                 {memory.arguments(), request.arguments.size()}};
    const auto starter = [&](pipewright::KernelEntry entry) -> std::function<void(device::Core &)> {
      if (!entry)
        return nullptr;
      return [&, entry](device::Core &core) {
        bridge::CurrentCore current(core, launch);
        runKernel(current, entry, memory.arguments());
      };
    };
    const device::Kernel kernel{starter(usesCube ? function.kernel.cube : nullptr), starter(function.kernel.vector),
                                function.kernel.vectorCores};
    for (Finding &finding : device.launch(kernel, request.blocks)) {
      softenIfBetweenPointers(finding);
      const std::string place = report(finding, function.name);
      if (finding.severity == Severity::Error)
        blame(finding, " at " + place);
    }
    if (!memory.publishUses(moment))
      blame({.kind = FindingKind::OutOfBounds, .message = "it uses memory that was freed", .isOnCubeCore = usesCube});

    const double cycles = model.summary().cycles;
    record({function.name, moment.step->stream, request.blocks, progress.time, cycles}, timeline);
    progress.time += cycles;
  }

  void blame(const Finding &fault, const std::string &place = {}) {
    if (progress.fault.code != ACL_SUCCESS)
      return;
    progress.fault = {codeOf(fault), text({"the kernel '", function.name, "' has failed", place, ": ", fault.message})};
  }

  void fail(FindingKind kind, const std::string &predicate) {
    blame({.kind = kind, .message = "it " + predicate, .isOnCubeCore = usesCube});
    report({kind, Severity::Error, text({"the kernel '", function.name, "' ", predicate})});
  }

  const LaunchRequest &request;
  const Function &function;
  const Moment &moment;
  Progress &progress;
  const bool usesCube;
};

} // namespace

std::vector<std::byte> packArguments(const Function &function, void *const *addresses) {
  std::vector<std::byte> packed(function.argumentBytes());
  for (size_t index = 0; const auto [offset, bytes] : function.parameters)
    std::memcpy(&packed[offset], required(required(addresses, "args")[index++], "the address of an argument"), bytes);
  return packed;
}

void queueLaunch(LaunchRequest request, aclrtStream handle) {
  check(request);
  const std::shared_ptr<Stream> stream = ownStreamOf(handle);
  if (request.blocks == 0) {
    report({FindingKind::ApiMisuse, Severity::Warning,
            text({"the kernel '", request.function->name, "' is launched with 0 blocks, so nothing runs"})});
    return;
  }
  board();
  stream->enqueue([request = std::move(request)](const Moment &moment, Progress &progress) {
    const bool wasSound = progress.fault.code == ACL_SUCCESS;
    KernelRun(request, moment, progress).start();
    if (request.faultNote && wasSound && progress.fault.code != ACL_SUCCESS)
      std::fputs(request.faultNote->text(request.arguments).c_str(), stderr);
  });
}

} // namespace pw::acl
