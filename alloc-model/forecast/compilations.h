// The compilations that are kept for callers to share, within a fixed amount of memory.
//
// Invariant: one that was dropped is made again, to the same result. So what is kept shows only in the time.
#pragma once

#include <atomic>
#include <list>

#include "alloc-model/forecast/compiler.h"

namespace jescape::alloc_model::forecasting {

/// All but `for_each_root` is safe to use from any thread. A Compilation lives until that runs again.
class Compilations {
 public:
  struct Limits {
    /// What is kept gets what the roots leave of the total, but no less than the least.
    std::size_t total_bytes;
    std::size_t least_kept_bytes;
    /// Between two looks at what is kept.
    std::size_t roots_per_round;
  };
  /// A library keeps all. A program the size of a compiler pays with some methods that are compiled twice.
  static constexpr Limits usual_limits = {700 << 20, 48 << 20, 4096};

  explicit Compilations(Compiler& compiler, Limits limits = usual_limits)
      : compiler_(compiler), limits_(limits) {}

  /// With no more than its callers need.
  const Compilation& as_callee(const Method& method);
  const Compilation& in_full(const Method& method);
  /// Null unless it is at hand in full.
  const Compilation* find_in_full(const Method& method);
  /// With all that it calls. It lives as long as this object.
  const MethodForecast& with_callees(const Method& method);
  MethodForecast follow_calls(const Compilation& root);

  /// Gives `use` the index and the full compilation of each method, on all cores.
  void for_each_root(llvm::ArrayRef<const Method*> methods, const Progress& progress,
                     llvm::function_ref<void(std::size_t, const Compilation&)> use);

 private:
  struct Kept {
    Compilation compilation;
    /// Since compilations were last dropped.
    std::atomic<bool> was_called = false;
  };

  Kept* keep(Compilation made);
  void visit_root(const Method& method, llvm::function_ref<void(const Compilation&)> use);
  void drop_uncalled(std::size_t room);

  Compiler& compiler_;
  const Limits limits_;
  SideTable<Kept> callees_;
  /// Of those that are abridged as callees.
  SideTable<Kept> roots_;
  SideTable<const MethodForecast> closures_;
  std::mutex mutex_;
  std::list<Kept> kept_;
  std::size_t kept_bytes_ = 0;
  std::list<MethodForecast> kept_closures_;
};

}  // namespace jescape::alloc_model::forecasting
