#include "alloc-model/heap/simulation/pauses.h"

#include <cmath>
#include <optional>

namespace jescape::alloc_model {
namespace {

// Typical of JDK 17 on a current x86-64 core, for small objects.
constexpr double copy_ms_per_mib = 1.2;
constexpr double young_roots_ms = 0.15;
/// G1 also merges remembered sets, and rebuilds its lists of regions.
constexpr double g1_young_roots_ms = 1;
constexpr double full_roots_ms = 2;
/// Marking, forwarding, adjusting and moving what is alive, against one copy of it.
constexpr double full_passes = 1.5;
/// A full collection steps over the dead objects too.
constexpr double sweep_ms_per_mib = 0.08;
/// Two collector threads are 1.87 times as fast as one.
constexpr double speedup_exponent = 0.9;

double speedup(const HeapConfig& config) {
  return std::pow(static_cast<double>(config.gc_threads), speedup_exponent);
}

/// Nothing if there is no pause of that kind.
std::optional<double> measured_over_typical(llvm::ArrayRef<MeasuredPause> pauses, bool is_full,
                                            const HeapConfig& config) {
  double measured = 0, typical = 0;
  for (const MeasuredPause& pause : pauses) {
    if (pause.work.is_full != is_full) continue;
    measured += pause.ms;
    typical += work_ms(pause.work, config, {});
  }
  return measured > 0 ? std::optional(measured / typical) : std::nullopt;
}

}  // namespace

double copying_ms(double bytes, const HeapConfig& config, const PauseScale& scale) {
  return scale.young * copy_ms_per_mib * bytes / mib / speedup(config);
}

double work_ms(const PauseWork& work, const HeapConfig& config, const PauseScale& scale) {
  if (work.is_full) {
    const double sweep_ms = sweep_ms_per_mib * work.heap_before / mib / speedup(config);
    return scale.full * (full_roots_ms + full_passes * copying_ms(work.moved, config, {}) + sweep_ms);
  }
  const double roots_ms = config.collector == CollectorKind::G1 ? g1_young_roots_ms : young_roots_ms;
  return scale.young * roots_ms + copying_ms(work.moved, config, scale);
}

PauseScale calibrate_pauses(llvm::ArrayRef<MeasuredPause> pauses, const HeapConfig& config) {
  const std::optional<double> young = measured_over_typical(pauses, /*is_full=*/false, config);
  const std::optional<double> full = measured_over_typical(pauses, /*is_full=*/true, config);
  if (!young && !full) return {};
  return {.young = young ? *young : *full, .full = full ? *full : *young, .is_calibrated = true};
}

}  // namespace jescape::alloc_model
