#include "cc/Builds.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>

namespace pw::cc {
namespace {

// The tiles and pipes that only one kind of core has.
bool belongsTo(Side side, Tokens tokens, size_t at) {
  const StringRef word = tokens[at].text;
  if (at >= 2 && tokens[at - 2] == "TileType" && tokens[at - 1] == "::")
    return word != "Ctrl" && (word == "Vec") == (side == Side::Vector);
  if (side == Side::Vector)
    return llvm::is_contained<StringRef>({"PIPE_V", "__ubuf__", "VECIN", "VECOUT", "VECCALC"}, word);
  return llvm::is_contained<StringRef>(
      {"PIPE_M", "PIPE_MTE1", "PIPE_FIX", "TileLeft", "TileRight", "TileAcc", "LoadData", "Mmad", "Fixpipe"}, word);
}

// Whether the kernel has code for this side alone, or uses what only this side has.
bool hasWorkFor(Side side, const KernelDefinition &kernel, const Views &views) {
  const View &own = *(side == Side::Cube ? views.cube : views.vector);
  const View &other = *(side == Side::Cube ? views.vector : views.cube);
  const KernelDefinition *twin = own.twinOf(kernel);
  return twin && llvm::any_of(own.reachedFrom(*twin), [&](const Declaration *declaration) {
           // The `#else` of a test for the other side, which returns a dummy, is not work.
           const Tokens body = declaration->body;
           const bool isOwn = other.lacksLinesOf(body) && views.host->lacksLinesOf(body);
           return isOwn || llvm::any_of(llvm::seq(declaration->tokens.size()),
                                        [&](size_t at) { return belongsTo(side, declaration->tokens, at); });
         });
}

Cores coresOf(const KernelDefinition &kernel, const Views &views, std::optional<Cores> flagged) {
  if (const std::optional<Cores> given = kernel.declaredCores ? kernel.declaredCores : flagged)
    return *given;
  if (!hasWorkFor(Side::Cube, kernel, views))
    return kVectorOnly;
  return hasWorkFor(Side::Vector, kernel, views) ? kMixed : kCubeOnly;
}

Build buildOf(const View &view, const Views &views, std::optional<Cores> flagged) {
  Build build{.view = &view};
  for (const KernelDefinition &kernel : view.kernels()) {
    const Cores cores = build.cores.emplace_back(coresOf(kernel, views, flagged));
    build.servesCube |= &view == views.cube && cores.cube > 0;
    build.servesVector |= &view == views.vector && cores.vector > 0;
  }
  return build;
}

const KernelDefinition *kernelMissingFrom(const View &view, const Build &build) {
  const auto *missing = llvm::find_if(build.view->kernels(), [&](const auto &kernel) { return !view.twinOf(kernel); });
  return missing == build.view->kernels().end() ? nullptr : missing;
}

// A source without kernels holds host code, or functions that the kernels of other sources call.
const View *viewWithoutKernels(const Views &views, std::optional<Cores> flagged) {
  if (flagged == kCubeOnly || flagged == kVectorOnly)
    return flagged == kCubeOnly ? views.cube : views.vector;
  const auto addsLines = [&](const View *view) { return views.host->lacksLinesOf(view->tokens()); };
  if (views.cube == views.vector)
    return views.vector->lacksLinesOf(views.host->tokens()) ? views.host : views.vector;
  if (addsLines(views.cube) != addsLines(views.vector))
    return addsLines(views.cube) ? views.cube : views.vector;
  return views.host;
}

} // namespace

llvm::Expected<std::vector<Build>> planBuilds(const Views &views, std::optional<Cores> flagged) {
  std::vector<Build> builds{buildOf(*views.vector, views, flagged)};
  if (views.cube != views.vector)
    builds.push_back(buildOf(*views.cube, views, flagged));
  llvm::erase_if(builds, [](const Build &build) { return !build.servesCube && !build.servesVector; });
  if (builds.empty()) {
    const View *view = views.host->kernels().empty() ? viewWithoutKernels(views, flagged) : views.host;
    builds.push_back(buildOf(*view, views, flagged));
  } else {
    // Two objects could not both export an inline function, one as the cube core sees it and one as a vector core does.
    const Build &first = builds.front();
    const bool mayBeExported = first.view == views.vector || kernelMissingFrom(*views.host, first);
    if (first.view != views.host && (!mayBeExported || first.view->lacksLinesOf(views.host->tokens())))
      builds.insert(builds.begin(), buildOf(*views.host, views, flagged));
  }
  builds.front().isHost = true;
  for (const Build &build : builds)
    if (const KernelDefinition *kernel = kernelMissingFrom(*builds.front().view, build))
      return errorAt(*kernel->name, "the host does not see the kernel '" + kernel->name->text +
                                        "'; put the #if inside its body instead of around it");
  return builds;
}

} // namespace pw::cc
