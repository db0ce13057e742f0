// G1 on a heap that fills up. The JVM's counts are those of JDK 17 with two collector threads.
#include <gmock/gmock.h>

#include "alloc-model/heap/simulation/region_tails.h"
#include "tests/alloc-model/heap/loads.h"

namespace jescape::alloc_model::heap_tests {
namespace {

const std::string g1 = "-XX:+UseG1GC -XX:ParallelGCThreads=2 -Xms600m -Xmx600m ";

std::vector<double> preventive_edens(const HeapRun& result) {
  std::vector<double> edens;
  for (const Collection& collection : result.log) {
    if (collection.cause == "preventive") edens.push_back(collection.before.eden);
  }
  return edens;
}

TEST(FullG1, RunsAsManyCollectionsOnTheGrowingListAsTheJvm) {
  const RunTotals totals = run(shipped("growing-list.toml"), g1).totals;
  EXPECT_THAT(totals.young_collections, testing::AllOf(testing::Ge(40U), testing::Le(50U)));
  EXPECT_THAT(totals.full_collections, testing::AllOf(testing::Ge(7U), testing::Le(12U)));
  EXPECT_NEAR(totals.allocated_bytes, 581 * m, 6 * m);
}

TEST(FullG1, EachPreventiveCollectionHalvesEdenIfAllSurvives) {
  const std::vector<double> edens = preventive_edens(run(shipped("growing-list.toml"), g1));
  ASSERT_GE(edens.size(), 3U);
  EXPECT_NEAR(edens[1], edens[0] / 2, 1.5 * m);
  EXPECT_NEAR(edens[2], edens[1] / 2, 1.5 * m);
}

TEST(FullG1, CollectsPreventivelyOnlyWhereTheJdkDoesAndRoomIsShort) {
  const Workload list = shipped("growing-list.toml");
  EXPECT_THAT(preventive_edens(run(list, g1 + "-XX:-G1UsePreventiveGC")), testing::IsEmpty());
  EXPECT_THAT(preventive_edens(run(garbage_and(""), g1)), testing::IsEmpty());
  for (unsigned jdk : {11, 21}) EXPECT_FALSE(heap(g1, {16 * gib, 4, jdk}).collects_preventively) << jdk;
}

TEST(FullG1, ObjectsOfOneSizeGainNothingFromAnotherFullCollection) {
  Workload list = shipped("growing-list.toml");
  list.objects[0].size_spread = 0;
  const RunTotals totals = run(list, g1).totals;
  EXPECT_EQ(totals.full_collections, 2U);
  // Ten fit a region.
  EXPECT_NEAR(totals.allocated_bytes / (100 * kib), 10 * 600, 20);
}

TEST(RegionTails, ShrinkWithEachRepackingAndGrowBackWithPromotion) {
  RegionTails tails({{0, 200 * kib, 1}}, m);
  // The mean tail is a third of the largest size.
  const double fresh = tails.room_of_old(1);
  EXPECT_NEAR(fresh, 1024 / (1024 - 200.0 / 3), 1e-3);
  tails.repack();
  const double once = tails.room_of_old(1);
  tails.repack();
  const double twice = tails.room_of_old(1);
  EXPECT_LT(twice, once);
  EXPECT_LT(once - twice, fresh - once);
  tails.promote(1, 2);
  EXPECT_DOUBLE_EQ(tails.room_of_old(1), (fresh + twice) / 2);
}

TEST(RegionTails, AreNoneForUnknownOrHumongousSizes) {
  EXPECT_EQ(RegionTails({}, m).room_of_old(m), m);
  EXPECT_EQ(RegionTails({{600 * kib, 600 * kib, 1}}, m).room_of_old(m), m);
}

}  // namespace
}  // namespace jescape::alloc_model::heap_tests
