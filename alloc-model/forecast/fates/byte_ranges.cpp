#include "alloc-model/forecast/fates/byte_ranges.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace jescape::alloc_model::forecasting {
namespace {

constexpr std::size_t most_growth = 3;
/// An array of half an unknown length still comes to more than this.
constexpr double most_bounded_bytes = 1U << 26;
constexpr double most_exact_bytes = 0x1p53;

using IndexOf = llvm::function_ref<std::optional<std::size_t>(const Method&)>;

Sum to_sum(const ByteRange& bytes) {
  return {static_cast<double>(bytes.least), bytes.most ? static_cast<double>(*bytes.most) : INFINITY};
}

/// How often a call of `caller` runs it. What only stands in for an unknown receiver may never run.
Sum runs_of(const OpenCall& call, const Compilation& caller) {
  const bool is_stand_in = call.doubt.kind == Doubt::Kind::UnknownReceiver && call.overrides.empty();
  const auto count = static_cast<double>(call.count.value_or(call.is_unavoidable ? 1 : 0));
  const bool may_repeat = call.loop_depth > 0 || caller.is_abridged || call.is_callback();
  return {is_stand_in ? 0 : count, call.count && !call.is_callback() ? count : may_repeat ? INFINITY : 1};
}

/// What a growth of the callee depends on, in the terms of its caller.
Taint taint_in_caller(const Growth& growth, const OpenCall& call) {
  Taint taint = growth.depends_on_state && !call.is_on_argument ? from_state : 0;
  if (growth.depends_on_state && call.is_on_argument) taint |= call.arguments.front();
  for (const auto [index, argument] : llvm::enumerate(call.arguments))
    if ((growth.parameters >> index & 1) != 0) taint |= argument;
  return taint;
}

class Totals {
 public:
  struct Total {
    enum class Progress : std::uint8_t { Waiting, Open, Done };
    Progress progress = Progress::Waiting;
    /// It or a callee does, or may.
    bool allocates = false;
    Sum bytes = {};
    std::vector<Growth> growth = {};
  };

  Totals(llvm::ArrayRef<const Compilation*> compilations, IndexOf index_of)
      : compilations_(compilations), index_of_(index_of), totals_(compilations.size()) {
    while (mark_allocating()) {
    }
  }

  const Total& of(std::size_t index) {
    Total& total = totals_[index];
    if (total.progress != Total::Progress::Waiting || !total.allocates) return total;
    total.progress = Total::Progress::Open;
    const Compilation& compilation = *compilations_[index];
    total.bytes = to_sum(compilation.forecast.bytes);
    total.growth = compilation.forecast.growth;
    for (const OpenCall& call : compilation.calls) add_call(total, call, runs_of(call, compilation));
    total.progress = Total::Progress::Done;
    return total;
  }

 private:
  /// Says whether it found any more. So a recursion that allocates nothing leaves the bytes a constant.
  bool mark_allocating() {
    const auto may_allocate = [&](const Method* target) {
      const std::optional<std::size_t> index = index_of_(*target);
      return !index || totals_[*index].allocates;
    };
    bool changed = false;
    for (auto [total, compilation] : llvm::reverse(llvm::zip_equal(totals_, compilations_))) {
      if (total.allocates) continue;
      total.allocates = compilation->forecast.allocates != Allocates::No ||
                        llvm::any_of(compilation->calls, [&](const OpenCall& call) {
                          return llvm::any_of(call.targets(), may_allocate);
                        });
      changed |= total.allocates;
    }
    return changed;
  }

  /// Of one run of `target`. What those grow with is added to `growth`.
  Sum bytes_of(const Method& target, const OpenCall& call, std::vector<Growth>& growth) {
    const std::optional<std::size_t> index = index_of_(target);
    if (!index) return {0, INFINITY};
    const Total& callee = of(*index);
    const Place place = call.stack.outermost();
    const bool is_steady = call.doubt.certainty != Certainty::Guarded;
    if (callee.progress == Total::Progress::Open) {
      if (is_steady) add_growth(growth, {.kind = Growth::Kind::Recursion, .place = place}, 0);
      return {0, INFINITY};
    }
    if (!is_steady) return callee.bytes;
    if (call.turns && (callee.bytes.least > 0 || !callee.growth.empty()))
      add_growth(growth, {.kind = Growth::Kind::Turns, .place = place}, *call.turns);
    for (const Growth& inner : callee.growth)
      add_growth(growth, {.kind = inner.kind, .place = place, .type = inner.type},
                 taint_in_caller(inner, call));
    return callee.bytes;
  }

  void add_call(Total& total, const OpenCall& call, Sum runs) {
    Sum each{INFINITY, 0};
    for (const Method* target : call.targets()) {
      const Sum bytes = bytes_of(*target, call, total.growth);
      each = {std::min(each.least, bytes.least), std::max(each.most, bytes.most)};
      if (each.least == 0 && std::isinf(each.most)) break;
    }
    total.bytes.least += each.least * runs.least;
    if (each.most > 0 && runs.most > 0) total.bytes.most += each.most * runs.most;
  }

  llvm::ArrayRef<const Compilation*> compilations_;
  IndexOf index_of_;
  llvm::SmallVector<Total, 8> totals_;
};

}  // namespace

ByteRange to_byte_range(Sum bytes) {
  const auto least = static_cast<std::uint64_t>(std::min(bytes.least, most_exact_bytes));
  if (bytes.exact()) return {least, least};
  return {least, bytes.most < most_bounded_bytes ? std::optional(static_cast<std::uint64_t>(bytes.most))
                                                 : std::nullopt};
}

void add_growth(std::vector<Growth>& all, Growth growth, Taint taint) {
  auto known = llvm::find_if(
      all, [&](const Growth& other) { return other.kind == growth.kind && other.place == growth.place; });
  if (known == all.end() && all.size() == most_growth) return;
  if (known == all.end()) known = all.insert(known, growth);
  known->parameters |= taint >> first_parameter_bit;
  known->depends_on_state |= (taint & from_state) != 0;
}

void total_bytes(MethodForecast& forecast, llvm::ArrayRef<const Compilation*> compilations,
                 IndexOf index_of) {
  Totals totals(compilations, index_of);
  const Totals::Total& root = totals.of(0);
  forecast.bytes = to_byte_range(root.bytes);
  forecast.growth = root.growth;
}

}  // namespace jescape::alloc_model::forecasting
