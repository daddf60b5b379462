#include "profile/TimingReport.h"

#include <llvm/Support/FormatVariadic.h>

#include <cmath>

namespace pw {
namespace {

constexpr size_t kPrintedStalls = 5;
constexpr size_t kReportedStalls = 50;

int64_t whole(double cycles) { return std::llround(cycles); }

} // namespace

void printTiming(const timing::Summary &summary, llvm::raw_ostream &out) {
  out << llvm::formatv("{0:N} modelled cycles, {1:F2} us; with ideal sync {2:N}\n", whole(summary.cycles),
                       summary.microseconds, whole(summary.idealCycles));
  if (summary.bandwidthCycles > summary.cycles / 100)
    out << llvm::formatv("  {0:N} of them wait for the bandwidth that the cores share\n",
                         whole(summary.bandwidthCycles));
  for (const CoreKind core : {CoreKind::Cube, CoreKind::Vector}) {
    std::string shares;
    for (const timing::PipeUse &use : summary.pipes)
      if (use.core == core)
        shares += llvm::formatv("{0}{1} {2:P0}", shares.empty() ? "" : ", ", nameOf(use.pipe), use.share);
    if (!shares.empty())
      out << "  busy on the " << nameOf(core) << " core: " << shares << '\n';
  }
  for (const timing::Stall &stall : llvm::ArrayRef(summary.stalls).take_front(kPrintedStalls))
    out << llvm::formatv("  {0}:{1}: {2} waits {3:N} cycles {4}\n", stall.site->file, stall.site->line,
                         nameOf(stall.pipe), whole(stall.cycles), explain(stall.cause));
}

void addTiming(const timing::Summary &summary, llvm::json::Object &report) {
  llvm::json::Array pipes;
  for (const timing::PipeUse &use : summary.pipes)
    pipes.push_back(llvm::json::Object{
        {"core", jsonText(nameOf(use.core))}, {"pipe", jsonText(nameOf(use.pipe))}, {"busy", use.share}});
  llvm::json::Array waits;
  for (const timing::Stall &stall : llvm::ArrayRef(summary.stalls).take_front(kReportedStalls))
    waits.push_back(llvm::json::Object{{"file", jsonText(stall.site->file)},
                                       {"line", stall.site->line},
                                       {"pipe", jsonText(nameOf(stall.pipe))},
                                       {"cause", jsonText(nameOf(stall.cause))},
                                       {"cycles", whole(stall.cycles)},
                                       {"count", stall.count}});
  report["cycles"] = whole(summary.cycles);
  report["ideal_cycles"] = whole(summary.idealCycles);
  report["bandwidth_cycles"] = whole(summary.bandwidthCycles);
  report["microseconds"] = summary.microseconds;
  report["pipes"] = std::move(pipes);
  report["waits"] = std::move(waits);
}

} // namespace pw
