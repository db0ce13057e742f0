// `jescape heap` on recordings of workloads/Depot.java, against what the JVM then really does.
#include <gmock/gmock.h>

#include "tests/cli/heap_answers.h"

namespace jescape::heap_tests {
namespace {

using harness::Outcome;
using testing::HasSubstr;
using testing::Not;

constexpr double parcels = 3'000'000;
const Words small_heap = {"-XX:+UseSerialGC", "-Xms48m", "-Xmx48m"};
const std::string small_heap_flags = "-XX:+UseSerialGC -Xms48m -Xmx48m";

struct Depot : harness::Workspace {
  Depot() {
    compile_files({harness::source_path("workloads/Depot.java")});
    const std::string detailed =
        "-XX:StartFlightRecording=settings=profile,jdk.ObjectAllocationSample#throttle=off";
    java({"-XX:-DoEscapeAnalysis", "-XX:+UseSerialGC", "-Xms200m", "-Xmx200m", "-Xmn60m",
          "-XX:SurvivorRatio=1", "-XX:TargetSurvivorRatio=100", "-Dpassword=hunter2",
          detailed + ",filename=detailed.jfr"});
    java({"-XX:+UseG1GC", "-Xmx100m", "-Xbatch", "-XX:StartFlightRecording=filename=ordinary.jfr"});
  }

  std::string java(Words flags) const {
    flags.insert(flags.begin(), harness::jdk_home() / "bin/java");
    flags.insert(flags.end(), {"-cp", "classes", "Depot", std::to_string(static_cast<int>(parcels))});
    return run(flags).out;
  }
};

const Depot& depot() {
  static const Depot made;
  return made;
}

Outcome heap(const Words& arguments) { return heap_tests::heap(depot(), arguments); }
Value heap_json(const Words& arguments) { return heap_tests::heap_json(depot(), arguments); }

const Value& heaviest_site(const Value& answer, const std::string& method) {
  for (const Value& site : *at(answer, "sites").getAsArray()) {
    if (text(site, "method") == method) return site;
  }
  throw std::runtime_error("no site in " + method);
}

TEST(Heap, PredictsTheCollectionsOfAnotherHeapWithAndWithoutEscapeAnalysis) {
  Value answer = heap_json({"classes", "--profile", "detailed.jfr", "--jvm", small_heap_flags});
  for (auto [scenario, flag] :
       {std::pair("none", "-XX:-DoEscapeAnalysis"), {"hotspot", "-XX:+DoEscapeAnalysis"}}) {
    Words flags = small_heap;
    flags.insert(flags.end(), {flag, "-Xbatch", "-Xlog:gc"});
    double real = llvm::StringRef(depot().java(flags)).count("Pause Young");
    const Value& model = at(at(answer, "scenarios"), scenario);
    EXPECT_NEAR(number(model, "young_collections") + number(model, "abandoned_collections"), real, 0.1 * real)
        << scenario;
    EXPECT_GE(at(model, "timeline").getAsArray()->size(), 2 * at(model, "log").getAsArray()->size());
  }
  // Two boxes of 40 bytes and a meter of 24, whose two locks C2 merges even without escape analysis.
  EXPECT_NEAR(number(answer, "savings.scalar_replacement.bytes"), 104 * parcels, 20 * parcels);
  EXPECT_NEAR(number(answer, "savings.lock_elision.lock_operations"), parcels, parcels / 2);
  EXPECT_LT(number(answer, "load.unmatched_bytes"), 0.02 * number(answer, "load.bytes"));
}

TEST(Heap, JudgesEachSampleAlongItsStack) {
  Value answer = heap_json({"classes", "--profile", "detailed.jfr"});
  EXPECT_EQ(number(answer, "geometry.eden_bytes"), 20 << 20);
  const Value& route = at(answer, "sites").getAsArray()->front();
  EXPECT_EQ(text(route, "method"), "newRoute");
  EXPECT_EQ(text(route, "fate"), "stack");
  EXPECT_EQ(text(route, "cause"), "variable-length");
  EXPECT_THAT(text(route, "text"), HasSubstr("dies in `Depot.distance`"));
  EXPECT_EQ(text(heaviest_site(answer, "padded"), "fate"), "replaced");
  EXPECT_EQ(text(heaviest_site(answer, "shelve"), "verdict"), "GlobalEscape");
  EXPECT_NEAR(number(answer, "savings.stack_allocation.bytes"), number(route, "bytes"),
              0.02 * number(route, "bytes"));
}

TEST(Heap, AnOrdinaryRecordingHasNoScenarioWithoutEscapeAnalysis) {
  Value answer = heap_json({"classes", "--profile", "ordinary.jfr"});
  EXPECT_EQ(text(answer, "collector"), "G1");
  EXPECT_TRUE(is_null(answer, "scenarios.none"));
  EXPECT_NEAR(number(answer, "scenarios.hotspot.allocated_bytes"), 175 * parcels, 25 * parcels);
  EXPECT_THAT(heap({"classes", "--profile", "ordinary.jfr"}).out, HasSubstr("-XX:-DoEscapeAnalysis"));
  EXPECT_EQ(heap({"classes", "--profile", "ordinary.jfr", "--log", "--scenario", "none"}).status, 2);
}

TEST(Heap, SaysWhetherPausesAreCalibratedOrAssumed) {
  const Value answer = heap_json({"classes", "--profile", "detailed.jfr"});
  EXPECT_EQ(text(answer, "pauses"), "calibrated");
  // However slow this machine was, the same run is simulated as slow.
  const double recorded = number(answer, "recorded.pause_ms");
  EXPECT_NEAR(number(answer, "scenarios.none.pause_ms"), recorded, 0.3 * recorded);
  EXPECT_THAT(heap({"classes", "--profile", "detailed.jfr", "--jvm", "-XX:+UseG1GC"}).out,
              testing::AllOf(HasSubstr("pauses (calibrated)"), HasSubstr("Under other flags")));
  const Words workload = {"--workload", harness::source_path("workloads/web-service.toml")};
  EXPECT_EQ(text(heap_json(workload), "pauses"), "assumed");
  EXPECT_THAT(heap(workload).out, HasSubstr("pauses (assumed)"));
  EXPECT_TRUE(is_null(heap_json({"classes"}), "pauses"));
}

TEST(Heap, WithoutTakesSitesAndTheirSurvivorsOut) {
  Value answer = heap_json(
      {"classes", "--profile", "detailed.jfr", "--jvm", small_heap_flags, "--without", "Depot#shel*"});
  EXPECT_NEAR(number(answer, "without.saving.bytes"), 48 * parcels, 15 * parcels);
  EXPECT_LT(number(answer, "scenarios.hotspot.promoted_bytes"),
            number(answer, "without.before.promoted_bytes") / 4);
  Outcome typo = heap({"classes", "--profile", "detailed.jfr", "--without", "Depot#shelf"});
  EXPECT_EQ(typo.status, 2);
  EXPECT_THAT(typo.err, HasSubstr("`Depot#shelf` matches no site"));
}

TEST(Heap, WarnsOfAnotherBuild) {
  EXPECT_EQ(heap({"classes", "--profile", "detailed.jfr"}).err, "");
  depot().compile({{"Depot.java", "\n\n" + harness::read_file(harness::source_path("workloads/Depot.java"))}},
                  "shifted");
  EXPECT_THAT(heap({"shifted", "--profile", "detailed.jfr"}).err, HasSubstr("another build"));
  depot().compile({{"Other.java", "class Other {}"}}, "other");
  EXPECT_THAT(heap({"other", "--profile", "detailed.jfr"}).err, HasSubstr("another program"));
}

TEST(Heap, OutputHoldsNothingOfTheEnvironmentAndIsTheSameOnAnyThreads) {
  ASSERT_THAT(harness::read_file(depot().path("detailed.jfr")), HasSubstr("hunter2"));
  for (const char* format : {"text", "json"}) {
    Words words = {"classes",    "--profile", "detailed.jfr", "--top",  "0", "--log",
                   "--timeline", "--format",  format,         "--jobs", "1"};
    std::string out = heap(words).out;
    EXPECT_THAT(out, HasSubstr("eden-full"));
    EXPECT_THAT(out,
                Not(testing::AnyOf(HasSubstr("hunter2"), HasSubstr(depot().path().parent_path().string()),
                                   HasSubstr("/usr/"))));
    words.back() = "3";
    EXPECT_EQ(heap(words).out, out);
  }
}

TEST(Heap, ACollectorThatIsNotModelledStillGetsItsSites) {
  Value answer = heap_json({"classes", "--profile", "detailed.jfr", "--jvm", "-XX:+UseShenandoahGC"});
  EXPECT_TRUE(is_null(answer, "geometry"));
  EXPECT_TRUE(is_null(answer, "scenarios.hotspot.young_collections"));
  EXPECT_NEAR(number(heaviest_site(answer, "newRoute"), "bytes"), 126 * parcels, 20 * parcels);
  EXPECT_THAT(heap({"classes", "--jvm", "-XX:+UseZGC"}).out, HasSubstr("ZGC is not modelled"));
}

TEST(Heap, CollapsedStacksAreMatchedByName) {
  depot().write("alloc.txt",
                "Depot.main;Depot.distance;Depot.newRoute;int[]_[i] 600000000\n"
                "Depot.main;Depot.shelve;byte[]_[i] 300000000\nGone.run;byte[]_[i] 100000000\n");
  Value answer = heap_json({"classes", "--profile", "alloc.txt", "--jvm", small_heap_flags});
  EXPECT_EQ(number(answer, "load.unmatched_bytes"), 1e8);
  EXPECT_EQ(number(answer, "savings.stack_allocation.bytes"), 6e8);
  EXPECT_EQ(number(answer, "scenarios.hotspot.young_collections"), 74);
  EXPECT_TRUE(is_null(answer, "scenarios.hotspot.pause_ms"));
}

TEST(Heap, StaticWeightsPretendNothing) {
  Value answer = heap_json({"classes", "--jvm", small_heap_flags});
  EXPECT_EQ(at(answer, "load.measured").getAsBoolean(), false);
  EXPECT_TRUE(is_null(answer, "scenarios.hotspot.pause_ms"));
  EXPECT_LT(number(answer, "scenarios.hotspot.allocated_bytes"),
            number(answer, "scenarios.none.allocated_bytes") + 1);
  EXPECT_THAT(heap({"classes"}).out, testing::AllOf(HasSubstr("not measured"), Not(HasSubstr(" ms"))));
}

TEST(Heap, AWorkloadNeedsNoProgram) {
  Outcome list = heap({"--workload", harness::source_path("workloads/growing-list.toml"), "--log"});
  EXPECT_EQ(list.status, 0);
  EXPECT_THAT(list.out, testing::AllOf(HasSubstr("promotion-guarantee"), HasSubstr("OutOfMemoryError")));
  Value service =
      heap_json({"--workload", harness::source_path("workloads/web-service.toml"), "--without", "sessions"});
  EXPECT_EQ(number(service, "savings.lock_elision.lock_operations"), 6 * 100'000 * 300);
  EXPECT_NEAR(number(service, "without.saving.bytes"), 2048 * 1000 * 300, 10);
}

TEST(Heap, AWorkloadFollowsTheJdkThatIsNamed) {
  const harness::Outcome outcome =
      heap({"--workload", harness::source_path("workloads/web-service.toml"), "--jdk", "absent"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_NE(outcome.err.find("absent"), std::string::npos) << outcome.err;
}

TEST(Heap, AnArgumentFileLiesBesideTheFileThatNamesItAndIsNeverReplaced) {
  depot().write("conf/jvm.args", small_heap_flags);
  depot().write("conf/settings.toml", "jvm = ['# a small heap', '@jvm.args']");
  depot().write("conf/load.toml",
                "duration = 1\njvm = '@jvm.args'\n[[objects]]\nname = 'a'\nsize = 64\ncount = 9");
  for (const Words& words :
       {Words{"classes", "--config", "conf/settings.toml"}, Words{"--workload", "conf/load.toml"}}) {
    EXPECT_EQ(number(heap_json(words), "geometry.max_heap_bytes"), 48 << 20);
  }
  EXPECT_EQ(heap({"classes", "--jvm", "@conf/jvm.args", "-o", "conf/jvm.args"}).status, 2);
  EXPECT_EQ(harness::read_file(depot().path("conf/jvm.args")), small_heap_flags);
  EXPECT_EQ(
      llvm::StringRef(heap({"classes", "--jvm", "java -jar a.jar -Xmx8g"}).err).count("follows `a.jar`"), 1U);
}

TEST(Heap, BadInputEndsWithStatusTwoAndItsCause) {
  depot().write("cut.jfr", harness::read_file(depot().path("detailed.jfr")).substr(0, 50'000));
  for (const auto& [words, cause] :
       {std::pair<Words, const char*>{{"classes", "--profile", "cut.jfr"}, "cut.jfr: JFR chunk 1: truncated"},
        {{"classes", "--profile", "classes/Depot.class"}, "neither a JFR recording"},
        {{"classes", "--profile", "absent.jfr"}, "absent.jfr"},
        {{"classes", "--jvm", "-Xmx1.5g"}, "-Xmx1.5g"},
        {{"classes", "--jvm", "512m"}, "no JVM flag"}}) {
    Outcome outcome = heap(words);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace jescape::heap_tests
