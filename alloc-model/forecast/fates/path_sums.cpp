#include "alloc-model/forecast/fates/path_sums.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace jescape::alloc_model::forecasting {
namespace {

using Kind = Event::Kind;

/// Each round settles one more level of nested loops.
constexpr unsigned most_rounds = 40;
constexpr unsigned most_count_passes = 16;

Sum to_sum(Range range) {
  return {static_cast<double>(range.low),
          range.high == INT64_MAX ? INFINITY : static_cast<double>(range.high)};
}

}  // namespace

void PathSums::reset(const Trace& trace, llvm::ArrayRef<EventId> live) {
  steps_.assign(1, {EventId::Start, &trace.events[EventId::Start]});
  step_of_.reset(trace.events.size(), 0);
  for (const EventId id : live) {
    const Event& event = trace.events[id];
    const std::uint32_t previous = step_of_[id] = step_of_[event.previous];
    const bool forks = event.kind == Kind::Join && step_of_[event.other] != previous;
    if (!forks && event.kind != Kind::Repeat && event.kind != Kind::Allocate && event.kind != Kind::Call)
      continue;
    step_of_[id] = steps_.size();
    steps_.push_back({id, &event, previous, forks ? step_of_[event.other] : previous});
  }
  last_ = step_of_[trace.end];

  classify_steps();
}

void PathSums::classify_steps() {
  std::uint32_t repeated_until = 0;
  passes_left_ = 0;
  for (std::uint32_t id = 1; id < steps_.size(); ++id) {
    Step& step = steps_[id];
    step.dominator = step.previous;
    for (std::uint32_t other = step.other; other != step.dominator;) {
      std::uint32_t& later = other > step.dominator ? other : step.dominator;
      later = steps_[later].dominator;
    }
    step.is_repeated = id <= repeated_until;
    if (step.event->kind != Kind::Repeat || step.event->other == EventId::None) continue;
    repeated_until = std::max(repeated_until, step_of_[step.event->other]);
    if (step.event->amount.is_exact()) passes_left_ = most_count_passes;
  }
  for (std::uint32_t id = last_; id != 0; id = steps_[id].dominator) steps_[id].is_on_every_path = true;
}

std::optional<std::uint64_t> PathSums::count(llvm::ArrayRef<EventId> events) {
  const auto step = [&](EventId id) -> const Step& { return steps_[step_of_[id]]; };
  if (llvm::none_of(events, [&](EventId id) { return step(id).is_repeated; })) {
    const bool is_sure = llvm::all_of(events, [&](EventId id) { return step(id).is_on_every_path; });
    return is_sure ? std::optional(events.size()) : std::nullopt;
  }
  if (passes_left_ == 0) return std::nullopt;
  --passes_left_;
  return total([&](EventId id) { return Range::of(llvm::is_contained(events, id)); }).exact();
}

bool PathSums::is_unavoidable(llvm::ArrayRef<EventId> events) const {
  return llvm::any_of(events, [&](EventId id) { return steps_[step_of_[id]].is_on_every_path; });
}

void PathSums::accumulate() {
  for (Step& step : llvm::drop_begin(steps_)) {
    const Sum one = steps_[step.previous].so_far, other = steps_[step.other].so_far;
    step.so_far = {std::min(one.least, other.least) + step.own.least,
                   std::max(one.most, other.most) + step.own.most};
  }
}

bool PathSums::update_repeats() {
  bool changed = false;
  for (Step& step : steps_) {
    if (step.event->kind != Kind::Repeat || step.event->other == EventId::None ||
        std::isinf(step.so_far.most))
      continue;
    const Sum end = steps_[step_of_[step.event->other]].so_far, times = to_sum(step.event->amount);
    const double least = end.least - step.so_far.least, most = end.most - step.so_far.most;
    const Sum own{least > 0 ? least * times.least : 0, most > 0 && times.most > 0 ? most * times.most : 0};
    changed |= std::exchange(step.own, own) != own;
  }
  return changed;
}

Sum PathSums::total(llvm::function_ref<Range(EventId)> weigh) {
  for (Step& step : steps_) {
    const bool weighs = step.event->kind == Kind::Allocate || step.event->kind == Kind::Call;
    step.own = weighs ? to_sum(weigh(step.id)) : Sum();
  }
  accumulate();
  for (unsigned round = 0; round < most_rounds && update_repeats(); ++round) accumulate();
  return steps_[last_].so_far;
}

}  // namespace jescape::alloc_model::forecasting
