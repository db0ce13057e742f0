// Geometry, the collectors' rules and workloads. Expected geometries are those that JDK 17 prints.
#include "alloc-model/heap/simulation/simulation.h"

#include <gmock/gmock.h>

#include <random>

#include "alloc-model/heap/recording/array_lifetimes.h"
#include "alloc-model/heap/recording/recorded_load.h"
#include "tests/alloc-model/heap/loads.h"

namespace jescape::alloc_model::heap_tests {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::uint64_t> spaces_in_kib(const std::string& flags) {
  Geometry geometry = heap(flags).geometry();
  return {geometry.eden / kib, geometry.survivor / kib, geometry.old / kib};
}

std::vector<std::string> kinds_in(const HeapRun& result) {
  std::vector<std::string> kinds;
  kinds.reserve(result.log.size());
  for (const Collection& collection : result.log) kinds.emplace_back(name_of(collection.kind));
  return kinds;
}

const std::string serial = "-XX:+UseSerialGC -Xms600m -Xmx600m ";
const std::string parallel = "-XX:+UseParallelGC -XX:-UseAdaptiveSizePolicy -Xms600m -Xmx600m ";
const std::string g1 = "-XX:+UseG1GC -Xms600m -Xmx600m -Xmn64m ";

TEST(HeapGeometry, RefusesWhatTheJvmWould) {
  for (auto [text, fault] : {std::pair("-Xms2g -Xmx1g", "-Xms is larger"),
                             {"-XX:+UseSerialGC -XX:+UseG1GC", "different collectors"},
                             {"-XX:-UseG1GC", "no other is chosen"},
                             {"-XX:SurvivorRatio=0", "SurvivorRatio must be"},
                             {"-Xmx100", "too small"}}) {
    EXPECT_THAT(error_of(configure_heap(must(JvmFlags::parse(text)), server)), HasSubstr(fault));
  }
}

TEST(HeapGeometry, FollowsEachCollectorsRounding) {
  EXPECT_THAT(spaces_in_kib(serial), ElementsAre(160 * kib, 20 * kib, 400 * kib));
  EXPECT_THAT(spaces_in_kib(parallel), ElementsAre(150 * kib, 25 * kib, 400 * kib));
  EXPECT_THAT(spaces_in_kib(parallel + "-XX:SurvivorRatio=8"), ElementsAre(160 * kib, 20 * kib, 400 * kib));
  EXPECT_THAT(spaces_in_kib("-XX:+UseSerialGC -Xms95m -Xmx95m"), ElementsAre(26240, 3264, 65536));
  EXPECT_THAT(spaces_in_kib(g1), ElementsAre(56 * kib, 8 * kib, 536 * kib));
  EXPECT_EQ(heap("-Xmx6g").alignment, 4 * mib);
}

TEST(HeapGeometry, DefaultsFollowTheMachine) {
  EXPECT_EQ(heap("").collector, CollectorKind::G1);
  EXPECT_EQ(heap("").max_heap, 4 * gib);
  EXPECT_EQ(heap("").initial_heap, 256 * mib);
  EXPECT_EQ(heap("-XX:MaxRAMPercentage=75.0").max_heap, 12 * gib);
  EXPECT_EQ(heap("", {16 * gib, 1, 17}).collector, CollectorKind::Serial);
  EXPECT_EQ(heap("", {16 * gib, 4, 8}).collector, CollectorKind::Parallel);
  EXPECT_EQ(heap("", {400 * mib, 4, 17}).max_heap, 126 * mib);
}

TEST(WorkedExample, LargeArrayLandsInOldWithNoCollection) {
  Workload workload = shipped("large-array.toml");
  for (const char* collector :
       {"", " -XX:-UseSerialGC -XX:+UseParallelGC", " -XX:-UseSerialGC -XX:+UseG1GC"}) {
    HeapRun result = run(workload, workload.jvm + collector);
    EXPECT_THAT(result.log, testing::IsEmpty()) << collector;
    EXPECT_EQ(result.end.used.old, 20 * m);
    EXPECT_EQ(result.end.used.eden, 0);
  }
  workload.objects[0].object_bytes = 12 * m;
  EXPECT_EQ(run(workload, workload.jvm).end.used.eden, 12 * m);
}

TEST(WorkedExample, GrowingListRunsOutOfMemoryAfterTwoYoungCollections) {
  Workload workload = shipped("growing-list.toml");
  HeapRun result = run(workload, workload.jvm);
  EXPECT_THAT(kinds_in(result), ElementsAre("young", "young", "abandoned", "full", "full", "full", "full"));
  EXPECT_TRUE(result.totals.out_of_memory);
  EXPECT_NEAR(result.end.used.total(), 579 * m, 2 * m);

  result = run(workload, "-XX:+UseParallelGC -Xms600m -Xmx600m");
  EXPECT_EQ(result.totals.young_collections, 2U);
  EXPECT_TRUE(result.totals.out_of_memory);
  EXPECT_NEAR(result.end.used.total(), 549 * m, 2 * m);
  EXPECT_TRUE(run(workload, "-XX:+UseG1GC -Xms600m -Xmx600m").totals.out_of_memory);
}

const std::string one_mib_forever =
    "[[objects]]\nname = 'kept'\nsize = 64\ncount = 16384\nuntil = 0\nlifetime = 'forever'\n";

TEST(Ageing, AnObjectIsPromotedAtItsSixteenthCollection) {
  for (auto [flag, expected] :
       {std::pair("", 15U), {"-XX:MaxTenuringThreshold=2", 2}, {"-XX:MaxTenuringThreshold=0", 0}}) {
    HeapRun result = run(garbage_and(one_mib_forever), serial + "-Xmn40m " + flag);
    for (auto [index, collection] : llvm::enumerate(result.log)) {
      EXPECT_EQ(collection.promoted_bytes, index == expected ? m : 0) << flag << index;
    }
    EXPECT_EQ(result.totals.promoted_bytes, m);
  }
}

TEST(Ageing, AgesAddUpToTheDynamicThresholdExceptOnParallel) {
  // About 0.8 MiB of each eden lives on: the third age passes half of the 4 MiB survivor.
  Workload workload =
      garbage_and("[[objects]]\nname = 'kept'\nsize = 64\nper_second = 42000\nlifetime = 'forever'\n");
  EXPECT_EQ(run(workload, serial + "-Xmn40m").log.back().tenuring_threshold, 3U);
  EXPECT_EQ(run(workload, serial + "-Xmn40m -XX:TargetSurvivorRatio=90").log.back().tenuring_threshold, 5U);
  EXPECT_EQ(run(workload, parallel + "-Xmn40m").log.back().tenuring_threshold, 15U);
}

TEST(Ageing, WhatOverflowsTheSurvivorIsPromotedAtOnce) {
  Workload workload = garbage_and(one_mib_forever);
  workload.objects[1].count *= 6.5;
  Collection first = run(workload, serial + "-Xmn40m").log.front();
  EXPECT_NEAR(first.promoted_bytes, 2.5 * m, 1);
  EXPECT_NEAR(first.after.survivor, 4 * m, 1);
}

TEST(LargeObjects, OnlySerialHonoursThePretenureThresholdAndOnlyOutsideATlab) {
  Workload workload = garbage_and("[[objects]]\nname = 'big'\nsize = '4m'\ncount = 10\n");
  const std::string flag = "-XX:PretenureSizeThreshold=1k ";
  EXPECT_EQ(run(workload, serial).totals.pretenured_bytes, 0);
  EXPECT_EQ(run(workload, serial + flag).totals.pretenured_bytes, 40 * m);
  EXPECT_EQ(run(workload, parallel + flag).totals.pretenured_bytes, 0);
  workload.objects[1].object_bytes = 2 * kib;
  EXPECT_EQ(run(workload, serial + flag).totals.pretenured_bytes, 0);
  EXPECT_EQ(run(workload, serial + flag + "-XX:-UseTLAB").totals.pretenured_bytes, 20 * kib);
}

TEST(LargeObjects, HumongousOnesTakeWholeRegionsAndPrimitiveArraysGoEarly) {
  const std::string arrays = "[[objects]]\nname = 'big'\nsize = '600k'\ncount = 100\nuntil = 5\n";
  HeapRun primitives = run(garbage_and(arrays), g1);
  EXPECT_EQ(primitives.totals.young_collections, run(garbage_and(""), g1).totals.young_collections);
  EXPECT_EQ(primitives.end.used.old, 0);
  EXPECT_EQ(run(garbage_and(arrays + "holds = 'references'\n"), g1).end.used.old, 100 * m);
}

const std::string cache = "[[objects]]\nname = 'cache'\nsize = 1024\nper_second = 30000\nlifetime = '1s'\n";

TEST(OldGeneration, G1FreesItWithMixedCollectionsAndTheOthersWithFullOnes) {
  RunTotals by_g1 = run(garbage_and(cache), "-XX:+UseG1GC -Xms200m -Xmx200m -Xmn20m").totals;
  EXPECT_GT(by_g1.mixed_collections, 0U);
  EXPECT_EQ(by_g1.full_collections, 0U);
  HeapRun by_serial = run(garbage_and(cache), "-XX:+UseSerialGC -Xms100m -Xmx100m -Xmn20m");
  EXPECT_GT(by_serial.totals.full_collections, 0U);
  EXPECT_FALSE(by_serial.totals.out_of_memory);
  for (const Collection& collection : by_serial.log) {
    if (collection.kind == CollectionKind::Full) {
      EXPECT_NEAR(collection.after.total(), 30000 * 1024, 1);
    }
  }
}

TEST(OldGeneration, SerialStartsSmallAndGrowsAtFullCollections) {
  HeapRun result = run(garbage_and(cache), "-XX:+UseSerialGC -Xms12m -Xmx600m");
  EXPECT_LT(result.log.front().before.eden, 4 * m);
  EXPECT_GT(std::ranges::max(result.log, {}, [](auto& c) { return c.before.eden; }).before.eden, 12 * m);
  EXPECT_THAT(result.log, testing::Contains(testing::Field(&Collection::cause, "old-grew")));
}

TEST(Tlabs, ALoneThreadRefillsFiftyTimesAnEdenAndManyWasteTheirTarget) {
  Workload workload = garbage_and("");
  RunTotals lone = run(workload, serial).totals;
  EXPECT_NEAR(lone.tlab_refills, 50 * 1000 / 160.0, 1);
  EXPECT_LT(lone.tlab_waste_bytes, 0.001 * lone.allocated_bytes);
  EXPECT_EQ(run(workload, serial + "-XX:-UseTLAB").totals.tlab_refills, 0);
  workload.threads.running = 20;
  RunTotals many = run(workload, serial + "-XX:TLABWasteTargetPercent=5").totals;
  EXPECT_NEAR(many.tlab_waste_bytes / many.allocated_bytes, 0.05, 0.005);
  EXPECT_NEAR(many.allocated_bytes, 1000 * m, 1);
}

TEST(Pauses, WaitForCountedLoopsButNotForBlockedThreads) {
  auto wait_ms = [](const std::string& threads, const std::string& flags) {
    return run(garbage_and("[threads]\n" + threads), flags).log.front().safepoint_ms;
  };
  EXPECT_EQ(wait_ms("blocked = 5000", serial), wait_ms("", serial));
  EXPECT_GT(wait_ms("running = 8", serial), wait_ms("", serial));
  EXPECT_NEAR(wait_ms("loop_time = '2s'\nloop_turns = 100_000", serial), 1000, 1);
  EXPECT_NEAR(wait_ms("loop_time = '2s'\nloop_turns = 100_000", g1), 10, 1);
}

TEST(Scenarios, RemovingGarbageMakesPausesFewerNotShorter) {
  Workload workload = garbage_and(
      one_mib_forever +
      "[[objects]]\nname = 'gone'\nsize = 64\nper_second = 1638400\nfate = 'replaced'\nlocks = 2\n");
  HeapRun none = run(workload, serial, Scenario::None), hotspot = run(workload, serial);
  EXPECT_EQ(none.totals.young_collections, 12U);
  EXPECT_EQ(hotspot.totals.young_collections, 6U);
  EXPECT_EQ(none.totals.longest_pause_ms, hotspot.totals.longest_pause_ms);
  EXPECT_EQ(none.totals.lock_operations, 2 * 16384000);
  EXPECT_EQ(hotspot.totals.lock_operations, 0);
}

TEST(Simulation, KeepsItsBooksOnRandomLoads) {
  std::mt19937 random(5);
  auto between = [&](double low, double high) { return low * std::pow(high / low, random() / 0x1p32); };
  for (int round = 0; round < 150; ++round) {
    Workload workload = garbage_and("");
    double total = 1000 * m;
    for (int kind = 0; kind < 3; ++kind) {
      double size = std::round(between(16, 8 * m)), count = std::ceil(between(m, 400 * m) / size);
      workload.objects.push_back({"kind",
                                  size,
                                  count,
                                  {between(0.01, 5), 10},
                                  between(0.001, 30),
                                  random() % 2 == 0,
                                  random() % 2 == 0});
      total += size * count;
    }
    std::string flags = std::array{"-XX:+UseSerialGC", "-XX:+UseParallelGC", "-XX:+UseG1GC"}[round % 3] +
                        (" -Xms32m -Xmx" + std::to_string(static_cast<int>(between(40, 900))) + "m");
    SCOPED_TRACE(std::to_string(round) + " " + flags);
    HeapRun result = run(workload, flags);
    if (!result.totals.out_of_memory) {
      EXPECT_NEAR(result.totals.allocated_bytes, total, 1000);
    }
    for (const Collection& collection : result.log) {
      ASSERT_LE(collection.before.total(), heap(flags).max_heap + 1.0);
      ASSERT_LE(collection.after.total(), collection.before.total() + 1);
      ASSERT_GE(std::min({collection.after.eden, collection.after.survivor, collection.after.old}), -1);
    }
  }
}

TEST(Simulation, RefusesARunWithoutEnd) {
  Load load = {.seconds = 1, .batches = {{{0, 1}, {0, 1}, 1e18}}, .threads = {}};
  EXPECT_THAT(error_of(simulate(load, heap(serial), Scenario::None)), HasSubstr("million collections"));
}

TEST(Workload, ErrorsGiveTheLineAndTheKey) {
  const std::string start = "duration = '1min'\n[[objects]]\nname = 'a'\ncount = 1\n";
  EXPECT_THAT(error_of(parse_workload(start + "size = '2 parsecs'")),
              HasSubstr("line 5: `size` must be a size"));
  EXPECT_THAT(error_of(parse_workload(start + "size = 16\nlifespan = 3")),
              HasSubstr("line 6: `lifespan` is no key"));
  EXPECT_THAT(error_of(parse_workload(start + "size = 16\nlifetime = nan")), HasSubstr("`lifetime` must be"));
  EXPECT_THAT(error_of(parse_workload(start + "size = 16\nper_second = 3")), HasSubstr("not both"));
  EXPECT_THAT(error_of(parse_workload(start + "size = 16\nsize_spread = 17")),
              HasSubstr("line 6: `size_spread` must not"));
  EXPECT_THAT(error_of(parse_workload(start)), HasSubstr("`size` is missing"));
  EXPECT_THAT(error_of(parse_workload("schema = 2")), HasSubstr("later release"));
  EXPECT_THAT(error_of(parse_workload("\nduration =")), HasSubstr("line 2"));
  Workload saved =
      must(parse_workload("\xEF\xBB\xBF" + start + "size = '1.5 MB'\r\nlifetime = 'Forever'\r\n"));
  EXPECT_EQ(saved.seconds, 60);
  EXPECT_EQ(saved.objects[0].object_bytes, 1.5 * m);
}

/// What a recording of that simulated run would hold, for a collector with no age table.
std::vector<RecordedCollection> as_recorded(const HeapRun& result) {
  std::vector<RecordedCollection> collections;
  for (const Collection& each : result.log) {
    if (each.kind == CollectionKind::Abandoned) continue;
    collections.push_back({.seconds = each.seconds,
                           .heap_before = each.before.total(),
                           .heap_after = each.after.total(),
                           .survivors_after = each.after.survivor,
                           .is_full = each.kind == CollectionKind::Full});
  }
  return collections;
}

TEST(Lifetimes, AFullCollectionTellsWhatOfTheOldGenerationLives) {
  Lifetimes checked = infer_lifetimes(
      as_recorded(run(garbage_and(cache), "-XX:+UseSerialGC -Xms100m -Xmx100m -Xmn20m")), never);
  EXPECT_NEAR(checked.peak_live, 30 * m, 3 * m);
  EXPECT_NEAR(checked.unchecked, 0, m);

  std::vector<RecordedCollection> never_full = as_recorded(run(garbage_and(cache), serial + "-Xmn20m"));
  EXPECT_GT(infer_lifetimes(never_full, never).unchecked, 250 * m);
  EXPECT_LT(infer_lifetimes(never_full, never, 20 * m).peak_live, 25 * m);
}

TEST(Lifetimes, TellWhatEachCollectionMoved) {
  const HeapRun result = run(garbage_and(cache), serial + "-Xmn20m");
  const Lifetimes found = infer_lifetimes(as_recorded(result), never);
  for (auto [collection, moved] : llvm::zip_equal(result.log, found.moved))
    EXPECT_NEAR(moved, collection.after.survivor + collection.promoted_bytes, 1);
}

TEST(Lifetimes, TheRecordersOwnObjectsAreTakenFromTheLongestLived) {
  Lifetimes lifetimes;
  lifetimes.cohorts = {{{0, 500}, {9, 100}, {4, 200}}};
  lifetimes.drop_first_survivors(150);
  using testing::FieldsAre;
  EXPECT_THAT(lifetimes.cohorts[0],
              testing::UnorderedElementsAre(FieldsAre(0, 500), FieldsAre(4, 150), FieldsAre(9, 0)));
}

TEST(Lifetimes, TheAgeTableFollowsEachCohort) {
  Lifetimes found = infer_lifetimes({{.heap_after = 900, .by_age = {900}},
                                     {.heap_after = 1100, .by_age = {800, 300}},
                                     {.heap_after = 100, .by_age = {0, 0, 100}}},
                                    never);
  using testing::FieldsAre;
  EXPECT_THAT(found.cohorts[0], ElementsAre(FieldsAre(0, 600), FieldsAre(1, 200), FieldsAre(2, 100)));
  EXPECT_THAT(found.cohorts[1], ElementsAre(FieldsAre(1, 800)));
}

/// Forty stretches of a second and 100 MiB each, all from one stack.
Volume even_volume() {
  Volume volume = {.by_stack = {4000 * m}, .stretches = {}, .large_arrays = {}};
  for (double second = 0; second < 40; ++second) volume.stretches.push_back({{second, second + 1}, 100 * m});
  return volume;
}

TEST(Lifetimes, NeighbouringAgesAreJoinedToTheLifetimeBetweenThem) {
  Lifetimes lifetimes;
  for (std::size_t cohort = 0; cohort < 39; ++cohort)
    lifetimes.cohorts.push_back({{cohort, 3 * m}, {cohort + 1, m}});
  for (const Batch& batch : replay(even_volume(), lifetimes, {StackTraits()}).batches) {
    if (batch.dies != batch.born && batch.born.to < 30) {
      EXPECT_NEAR(batch.dies.from - batch.born.from, 1.25, 1e-9);
    }
  }
}

TEST(Lifetimes, LargeArraysLiveAsLongAsFitsTheSurvivors) {
  for (std::size_t kept : {0, 1, 3}) {
    std::vector<LargeArray> arrays;
    arrays.reserve(50);
    for (int index = 0; index < 50; ++index) arrays.push_back({0.05 + 0.7 * index, (1 + index % 3) * m});
    Lifetimes lifetimes;
    for (std::size_t cohort = 0; cohort < 40; ++cohort) {
      lifetimes.cohorts.push_back({{cohort, 9 * m}, {cohort + 1, 9 * m}, {cohort + 2, 9 * m}});
    }
    for (std::size_t index = 0; index + kept < arrays.size(); ++index) {
      std::size_t born = arrays[index].seconds, dies = arrays[index + kept].seconds;
      if (dies > born) lifetimes.cohorts[born].push_back({dies - 1, arrays[index].bytes});
    }
    EXPECT_EQ(take_array_lifetimes(arrays, even_volume(), lifetimes)[10], arrays[10 + kept].seconds);
  }
}

}  // namespace
}  // namespace jescape::alloc_model::heap_tests
