// Calibration on pauses that are given. bench/heap/accuracy compares with real ones.
#include "alloc-model/heap/simulation/pauses.h"

#include <gmock/gmock.h>

#include "tests/alloc-model/heap/loads.h"

namespace jescape::alloc_model::heap_tests {
namespace {

const std::string serial = "-XX:+UseSerialGC -Xms100m -Xmx100m ";
constexpr PauseWork young = {.moved = 10 * m},
                    full = {.is_full = true, .moved = 30 * m, .heap_before = 90 * m};

TEST(Calibration, MakesEachKindOfPauseAddUpToWhatWasMeasured) {
  const HeapConfig config = heap(serial);
  constexpr PauseWork small = {.moved = m};
  const PauseScale scale = calibrate_pauses({{young, 40}, {full, 70}, {small, 2}}, config);
  EXPECT_TRUE(scale.is_calibrated);
  EXPECT_NEAR(work_ms(young, config, scale) + work_ms(small, config, scale), 42, 1e-9);
  EXPECT_NEAR(work_ms(full, config, scale), 70, 1e-9);
}

TEST(Calibration, AKindThatWasNotMeasuredFollowsTheOther) {
  const HeapConfig config = heap(serial);
  for (const PauseWork& work : {young, full}) {
    const PauseScale scale = calibrate_pauses({{work, 3 * work_ms(work, config, {})}}, config);
    EXPECT_DOUBLE_EQ(scale.young, 3);
    EXPECT_DOUBLE_EQ(scale.full, 3);
  }
}

TEST(Calibration, PausesWithNoLengthCalibrateNothing) {
  const PauseScale scale = calibrate_pauses({{young, 0}}, heap(serial));
  EXPECT_FALSE(scale.is_calibrated);
  EXPECT_EQ(scale.young, 1);
}

TEST(Calibration, AllowsForTheThreadsOfTheRecordedCollector) {
  const PauseScale scale =
      calibrate_pauses({{young, 10}}, heap("-XX:+UseParallelGC -XX:ParallelGCThreads=2"));
  EXPECT_NEAR(work_ms(young, heap(serial), scale), 18.5, 0.5);
}

TEST(Calibration, ScalesThePausesOfARunButNotTheWaitForASafepoint) {
  Load load =
      load_of(garbage_and("[[objects]]\nname = 'kept'\nsize = 1024\nper_second = 30000\nlifetime = 1\n"));
  const HeapRun typical = must(simulate(load, heap(serial), Scenario::Hotspot));
  load.pause_scale = {.young = 2, .full = 5};
  const HeapRun slow = must(simulate(load, heap(serial), Scenario::Hotspot));
  ASSERT_GT(typical.totals.full_collections, 0U);
  for (auto [before, after] : llvm::zip_equal(typical.log, slow.log)) {
    const double factor = before.kind == CollectionKind::Full ? 5 : 2;
    EXPECT_NEAR(after.pause_ms - after.safepoint_ms, factor * (before.pause_ms - before.safepoint_ms), 1e-9);
  }
}

}  // namespace
}  // namespace jescape::alloc_model::heap_tests
