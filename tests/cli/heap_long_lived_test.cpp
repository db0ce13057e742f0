// The what-if of moving long-lived objects off the heap, against workloads/Ticker.java with them moved.
#include <gmock/gmock.h>

#include "tests/cli/heap_answers.h"

namespace jescape::heap_tests {
namespace {

TEST(HeapLongLived, TakesTheSurvivorsOutWithTheObjectsThatAreNamed) {
  const harness::Workspace folder;
  folder.compile_files({harness::source_path("workloads/Ticker.java")});
  for (const std::string place : {"heap", "direct"}) {
    // With the usual TLABs the trades get some 300 samples, whose error is as large as the tolerance.
    folder.run(
        {harness::jdk_home() / "bin/java", "-XX:+UseSerialGC", "-Xms128m", "-Xmx128m", "-XX:TLABSize=16k",
         "-XX:-ResizeTLAB",
         "-XX:StartFlightRecording=settings=profile,jdk.ObjectAllocationSample#throttle=off,filename=" +
             place + ".jfr",
         "-cp", "classes", "Ticker", place, "5000000"});
  }
  const Value moved = heap_json(folder, {"classes", "--profile", "direct.jfr"});
  Words what_if = {"classes", "--profile", "heap.jfr", "--without", "Ticker$Trade"};
  const Value in_proportion = heap_json(folder, what_if);
  what_if.emplace_back("--long-lived");
  const Value answer = heap_json(folder, what_if);

  const double promoted = number(answer, "without.before.promoted_bytes");
  EXPECT_GT(number(in_proportion, "scenarios.hotspot.promoted_bytes"), promoted / 2);
  EXPECT_NEAR(number(answer, "scenarios.hotspot.promoted_bytes"),
              number(moved, "scenarios.hotspot.promoted_bytes"), 0.05 * promoted);
  const double young = number(moved, "recorded.young_collections");
  EXPECT_NEAR(number(answer, "scenarios.hotspot.young_collections"), young, 0.1 * young);
  EXPECT_EQ(number(answer, "scenarios.hotspot.full_collections"), number(moved, "recorded.full_collections"));
  EXPECT_NEAR(number(answer, "without.saving.bytes"), number(in_proportion, "without.saving.bytes"), 1000);
}

TEST(HeapLongLived, NeedsTheObjectsToBeNamed) {
  const harness::Outcome outcome =
      heap(harness::Workspace(),
           {"--workload", harness::source_path("workloads/web-service.toml"), "--long-lived"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("--long-lived needs --without"));
}

}  // namespace
}  // namespace jescape::heap_tests
