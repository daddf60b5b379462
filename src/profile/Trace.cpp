#include "profile/Trace.h"

#include "device/Reporter.h"
#include "profile/Words.h"
#include "report/Json.h"

#include <cmath>

namespace pw::profile {
namespace {

namespace json = llvm::json;
using timing::Span;

constexpr const char *kTimeUnit = "one microsecond stands for one modelled cycle";

// Viewers reserve the id 0, and take a thread's id to be unique over all processes. So the id of a core is a multiple
// of ten, its pipes follow it, and that of a stream ends in 9.
struct Track {
  int64_t process;
  int64_t thread;
};

// A sync acts in the last cycle of its span, and is held before that.
int64_t actsAt(const Span &span) { return std::llround(span.times.free) - 1; }

json::Object detailsOf(const Span &span) {
  const FindingLocation place = device::locate(*span.origin.site);
  json::Object details{{"file", jsonText(place.file)}, {"line", place.line}};
  if (!place.generatedFrom.empty())
    details["generated_from"] = jsonText(place.generatedFrom);
  if (span.origin.iteration.depth > 0)
    details["iteration"] = describeIteration(span.origin.iteration);
  if (span.times.end > span.times.free)
    details["complete_at"] = std::llround(span.times.end);
  for (const device::Access &access : span.accesses)
    details[device::text({device::verbOf(access.kind), " ", access.operand})] =
        jsonText(device::describe({access.bytes.offset, access.bytes.end()}, access.memory, access.buffer));
  return details;
}

class EventWriter {
public:
  using Sink = llvm::function_ref<void(json::Object)>;

  // `launch` is null for a trace of one launch alone.
  EventWriter(Sink sink, StreamTrace::Names &names, const LaunchSpan *launch = nullptr)
      : sink(sink), names(names), launch(launch), origin(launch ? std::llround(launch->start) : 0) {}

  void addTimeline(const timing::Timeline &timeline) {
    for (const Span &span : timeline.spans()) {
      addSpan(span);
      if (span.set)
        addArrow(timeline.spans()[*span.set], span);
    }
    if (timeline.leftOut() > 0) {
      const Span &last = timeline.spans().back();
      add("i", describeCut(timeline), trackOf(last),
          json::Object{{"ts", origin + std::llround(last.times.free)}, {"s", "g"}});
    }
  }

  void addLaunch() {
    const Track track{1, (int64_t{launch->stream} * 10) + 9};
    nameTrack(track, "streams", device::text({"stream ", launch->stream}));
    add("X", launch->kernel, track,
        json::Object{{"cat", "launch"},
                     {"ts", origin},
                     {"dur", std::llround(launch->start + launch->cycles) - origin},
                     {"args", json::Object{{"blocks", launch->blocks}}}});
  }

private:
  Track trackOf(const Span &span) const {
    // Ids have 32 bits, so streams that are this far apart share their cores' tracks.
    constexpr int64_t kStreams = 1000;
    const device::CoreId core = span.origin.core;
    const int64_t block = ((launch ? launch->stream % kStreams : 0) * device::CoreId::kBlocksPerRank) + core.block;
    const int64_t process = ((block * device::kCoresPerBlock) + core.slot + 1) * 10;
    return {process, process + static_cast<int64_t>(span.pipe) + 1};
  }

  void addSpan(const Span &span) {
    if (!names.threads.contains(trackOf(span).thread))
      nameTrack(trackOf(span),
                device::describe(span.origin.core) + (launch ? device::text({" on stream ", launch->stream}) : ""),
                nameOf(span.pipe));
    const int64_t start = std::llround(span.times.start);
    if (!span.sync)
      return addSlice(span, "work", labelOf(span), start, std::llround(span.times.free));
    if (start < actsAt(span))
      addSlice(span, "wait", span.cause ? device::text({"waits ", explain(*span.cause)}) : "waits", start,
               actsAt(span));
    addSlice(span, "sync", labelOf(span), actsAt(span), actsAt(span) + 1);
  }

  // Each end binds to the slice around it.
  void addArrow(const Span &set, const Span &wait) {
    const std::string name = device::text({set.pipe, "->", wait.pipe});
    const auto middleOf = [&](const Span &span) { return static_cast<double>(origin + actsAt(span)) + 0.5; };
    const int64_t id = ++names.arrowCount;
    add("s", name, trackOf(set), json::Object{{"cat", "flag"}, {"id", id}, {"ts", middleOf(set)}});
    add("f", name, trackOf(wait), json::Object{{"cat", "flag"}, {"id", id}, {"ts", middleOf(wait)}, {"bp", "e"}});
  }

  void add(llvm::StringRef phase, std::string_view name, Track track, json::Object event) {
    event["ph"] = phase;
    event["name"] = jsonText(name);
    event["pid"] = track.process;
    event["tid"] = track.thread;
    sink(std::move(event));
  }

  void addSlice(const Span &span, llvm::StringRef category, std::string_view name, int64_t start, int64_t end) {
    add("X", name, trackOf(span),
        json::Object{{"cat", category}, {"ts", origin + start}, {"dur", end - start}, {"args", detailsOf(span)}});
  }

  void nameTrack(Track track, std::string_view process, std::string_view thread) {
    const auto describe = [&](std::string_view what, llvm::StringRef key, json::Value value) {
      add("M", what, track, json::Object{{"args", json::Object{{key, std::move(value)}}}});
    };
    if (names.processes.insert(track.process).second) {
      describe("process_name", "name", jsonText(process));
      describe("process_sort_index", "sort_index", track.process);
    }
    if (names.threads.insert(track.thread).second)
      describe("thread_name", "name", jsonText(thread));
  }

  Sink sink;
  StreamTrace::Names &names;
  const LaunchSpan *launch;
  int64_t origin;
};

void printTrace(llvm::raw_ostream &stream, json::Object otherData,
                llvm::function_ref<void(json::OStream &)> addEvents) {
  json::OStream out(stream);
  otherData["time"] = kTimeUnit;
  out.object([&] {
    out.attribute("otherData", std::move(otherData));
    out.attributeArray("traceEvents", [&] { addEvents(out); });
  });
  stream << '\n';
}

} // namespace

std::string traceOf(const timing::Timeline &timeline) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  printTrace(stream, json::Object{{"events_left_out", timeline.leftOut()}}, [&](json::OStream &out) {
    StreamTrace::Names names;
    EventWriter([&](json::Object event) { out.value(std::move(event)); }, names).addTimeline(timeline);
  });
  return text;
}

void StreamTrace::add(const LaunchSpan &launch, const timing::Timeline &timeline) {
  const auto keep = [&](json::Object event) {
    llvm::raw_string_ostream(events.emplace_back()) << json::Value(std::move(event));
  };
  EventWriter writer(keep, names, &launch);
  writer.addLaunch();
  writer.addTimeline(timeline);
  spanCount += timeline.spans().size();
}

void StreamTrace::print(llvm::raw_ostream &out, json::Object otherData) const {
  printTrace(out, std::move(otherData), [&](json::OStream &list) {
    for (const std::string &event : events)
      list.rawValue(event);
  });
}

} // namespace pw::profile
