// The least and the most that a quantity adds up to on the paths through a Trace.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include <optional>

#include "alloc-model/forecast/run/trace.h"

namespace jescape::alloc_model::forecasting {

struct Sum {
  double least = 0;
  /// Infinite for a loop without a known bound.
  double most = 0;

  std::optional<std::uint64_t> exact() const {
    return least == most && most < 0x1p53 ? std::optional(static_cast<std::uint64_t>(most)) : std::nullopt;
  }
  bool operator==(const Sum&) const = default;
};

class PathSums {
 public:
  /// `live` lists, in order, the events that the end of the trace reaches.
  void reset(const Trace& trace, llvm::ArrayRef<EventId> live);
  /// `weigh` is asked about Allocate and Call events.
  Sum total(llvm::function_ref<Range(EventId)> weigh);

  /// How many of these events each call runs, if that is a constant.
  std::optional<std::uint64_t> count(llvm::ArrayRef<EventId> events);

  /// Whether one of them lies on every path.
  bool is_unavoidable(llvm::ArrayRef<EventId> events) const;

 private:
  /// An event that matters for sums. `previous` and `other` are steps too.
  struct Step {
    EventId id = EventId::Start;
    const Event* event = nullptr;
    std::uint32_t previous = 0;
    std::uint32_t other = 0;
    /// The last step before it on every path.
    std::uint32_t dominator = 0;
    bool is_on_every_path = false;
    bool is_repeated = false;
    Sum own = {};
    Sum so_far = {};
  };
  void classify_steps();
  void accumulate();
  bool update_repeats();

  std::vector<Step> steps_;
  IdVector<EventId, std::uint32_t> step_of_;
  std::uint32_t last_ = 0;

  /// How many more counts may take a pass of their own, which only counted loops need.
  unsigned passes_left_ = 0;
};

}  // namespace jescape::alloc_model::forecasting
