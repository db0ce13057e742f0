#include "analysis/paths/trace.h"

#include <algorithm>

namespace jescape::analysis {
namespace {

/// A large program has a million steps, so this holds only what one that is not in a path yet can have.
struct StepTrace : Trace {
  StepTrace(const Trace& trace, const Step& step)
      : Trace(trace),
        step_kind(step.kind),
        step_reason(step.reason),
        step_guess(step.guess),
        in_any_field(step.in_any_field),
        by_proxy(step.by_proxy),
        is_missing(step.missing != nullptr),
        parameter(static_cast<std::int16_t>(step.parameter)),
        bci(step.place.bci),
        method(step.place.method),
        field(step.field),
        other(step.missing  ? static_cast<const void*>(step.missing)
              : step.holder ? static_cast<const void*>(step.holder)
                            : step.callee) {}

  Step step() const {
    const bool is_held = step_kind == Step::Kind::Held;
    return {.kind = step_kind,
            .reason = step_reason,
            .guess = step_guess,
            .in_any_field = in_any_field,
            .by_proxy = by_proxy,
            .parameter = parameter,
            .place = {method, bci},
            .callee = is_missing || is_held ? nullptr : static_cast<const classfile::Method*>(other),
            .field = field,
            .missing = is_missing ? static_cast<const classfile::MemberRef*>(other) : nullptr,
            .holder = is_held ? static_cast<const classfile::Class*>(other) : nullptr};
  }

  Step::Kind step_kind;
  Reason step_reason;
  Guess step_guess;
  bool in_any_field : 1;
  bool by_proxy : 1;
  bool is_missing : 1;
  std::int16_t parameter;
  std::uint16_t bci;
  const classfile::Method* method;
  const classfile::Field* field;
  /// The callee, the missing member or the holder: no step has two.
  const void* other;
};

}  // namespace

const Trace* make_trace(Arena& arena, const Step& step, const Trace* rest) {
  const std::uint32_t length = rest ? std::min(rest->length + 1, Trace::max_length) : 1;
  const Guess guess = std::max(step.guess, rest ? rest->guess : Guess::None);
  return arena.make<StepTrace>(
      Trace{Trace::Kind::Step, rest ? rest->reason : step.reason, guess, length, nullptr, rest}, step);
}

const Trace* mark_trace(Arena& arena, Guess guess, const Trace* trace) {
  if (!trace || trace->guess >= guess) return trace;
  return arena.make<Trace>(Trace::Kind::Guessed, trace->reason, guess, trace->length, trace);
}

const Trace* join_traces(Arena& arena, Trace::Kind kind, const Trace* first, const Trace* second) {
  if (!first || !second) return first ? first : second;
  return arena.make<Trace>(kind, second->reason, std::max(first->guess, second->guess),
                           std::min(first->length + second->length, Trace::max_length), first, second);
}

std::vector<Step> path_of(const Site& site) {
  if (!site.trace) return {};
  struct Part {
    const Trace* trace;
    /// The depth at which it starts, if not where the part before it ended.
    std::optional<std::uint16_t> depth;
    bool is_carried = false;
    bool is_detour = false;
  };
  std::vector<Step> path = {{.kind = Step::Kind::Allocated, .place = site.place}};
  std::vector<Part> parts = {{site.trace, 0}};
  std::uint16_t depth = 0;
  Guess next_guess = Guess::None;
  while (!parts.empty() && path.size() < Trace::max_length) {
    const Part part = parts.back();
    parts.pop_back();
    const Trace& trace = *part.trace;
    depth = part.depth.value_or(depth);
    if (trace.second) {
      const bool starts_again = trace.kind == Trace::Kind::Holder || trace.kind == Trace::Kind::Detour;
      parts.push_back({trace.second, starts_again ? std::optional(depth) : std::nullopt, part.is_carried,
                       part.is_detour});
    }
    if (trace.kind != Trace::Kind::Step) {
      if (trace.kind == Trace::Kind::Guessed) next_guess = std::max(next_guess, trace.guess);
      parts.push_back({trace.first, std::nullopt, part.is_carried || trace.kind == Trace::Kind::Carried,
                       part.is_detour || trace.kind == Trace::Kind::Detour});
      continue;
    }
    Step& step = path.emplace_back(static_cast<const StepTrace&>(trace).step());
    step.depth = depth;
    step.guess = std::max(step.guess, std::exchange(next_guess, Guess::None));
    step.is_detour = part.is_detour;
    if (part.is_carried) step.parameter = -1;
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
