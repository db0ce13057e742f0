#include "analysis/trace.h"

#include <algorithm>

namespace jescape::analysis {

const Trace* make_trace(Arena& arena, const Step& step, const Trace* rest) {
  const std::uint32_t length = rest ? std::min(rest->length + 1, Trace::max_length) : 1;
  return arena.make<StepTrace>(
      Trace{Trace::Kind::Step, rest ? rest->reason : step.reason, length, nullptr, rest}, step);
}

const Trace* join_traces(Arena& arena, Trace::Kind kind, const Trace* first, const Trace* second) {
  if (!first || !second) return first ? first : second;
  return arena.make<Trace>(kind, second->reason, std::min(first->length + second->length, Trace::max_length),
                           first, second);
}

std::vector<Step> path_of(const Site& site) {
  if (!site.trace) return {};
  struct Part {
    const Trace* trace;
    /// The depth at which it starts, if not where the part before it ended.
    std::optional<std::uint16_t> depth;
  };
  std::vector<Step> path = {{.kind = Step::Kind::Allocated, .place = site.place}};
  std::vector<Part> parts = {{site.trace, 0}};
  std::uint16_t depth = 0;
  while (!parts.empty() && path.size() < Trace::max_length) {
    const Part part = parts.back();
    parts.pop_back();
    const Trace& trace = *part.trace;
    depth = part.depth.value_or(depth);
    if (trace.second) {
      parts.push_back(
          {trace.second, trace.kind == Trace::Kind::Holder ? std::optional(depth) : std::nullopt});
    }
    if (trace.kind != Trace::Kind::Step) {
      parts.push_back({trace.first, std::nullopt});
      continue;
    }
    Step& step = path.emplace_back(static_cast<const StepTrace&>(trace).step);
    step.depth = depth;
    if (!step.place.method) {
      // The end of a holder's path stands at the last step of the same method.
      const auto at_same_depth = [&](const Step& earlier) { return earlier.depth <= depth; };
      step.place = std::find_if(path.rbegin() + 1, path.rend(), at_same_depth)->place;
    }
    if (step.kind == Step::Kind::Passed && depth < UINT16_MAX) ++depth;
  }
  return path;
}

}  // namespace jescape::analysis
