#include "cli/pipewright/ProfileOutputs.h"

#include "cli/Files.h"
#include "profile/Page.h"
#include "profile/Trace.h"
#include "profile/Words.h"

namespace pw {

bool ProfileOutputs::write(const Kernel &kernel, const llvm::json::Object &report,
                           const timing::Timeline &timeline) const {
  const auto save = [&](StringRef path, function_ref<std::string()> contents) {
    if (path.empty())
      return true;
    if (timeline.leftOut() > 0)
      llvm::errs() << path << ": note: " << profile::describeCut(timeline) << '\n';
    return !reportFileError(path, writeWhole(path, contents()));
  };
  const bool hasTrace = save(trace, [&] { return profile::traceOf(timeline); });
  const bool hasPage = save(page, [&] {
    return profile::pageOf({kernel.name(), kernel.text(), kernel.module ? archOf(*kernel.module) : Arch::A3}, report,
                           timeline);
  });
  return hasTrace && hasPage;
}

} // namespace pw
