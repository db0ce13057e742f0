#include "alloc-model/forecast/forecast.h"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include <map>

#include "tests/analysis/analysed.h"
#include "tests/harness/workspace.h"

namespace jescape::alloc_model {
namespace {

using analysis::Analysed;

C2Rules rules_for(unsigned jdk, llvm::StringRef flags = "") {
  return llvm::cantFail(C2Rules::of(jdk, llvm::cantFail(JvmFlags::parse(flags))));
}

/// Chains of calls, nests of loops and a tree of calls, beyond what is followed; and two long methods.
std::string extremes() {
  std::string text = "class Extremes { static Object kept;\n", loops;
  for (int link = 0; link < 4000; ++link)
    text += fmt::format("static void chain{}() {{ chain{}(); }}\n", link, link + 1);
  for (int level = 0; level < 60; ++level) {
    text +=
        fmt::format("static int tree{0}(int[] a) {{ return tree{1}(a) + tree{1}(a); }}\n", level, level + 1);
    loops += fmt::format("for (int i{0} = 0; i{0} < n; i{0}++) ", level);
  }
  // An increment takes 3 bytes, and the rest of each method 14.
  for (const int size : {8000, 8003}) {
    text += fmt::format("static int size{}(int x) {{ int[] held = {{x}};", size);
    for (int filled = 14; filled < size; filled += 3) text += "x++;";
    text += "return held[0] + x; }\n";
  }
  // `passes0` hands its object down 20 calls, and `wide` to 30 callees of 300 bytes.
  for (int link = 0; link < 20; ++link)
    text += fmt::format("static int passes{}(int[] a) {{ return passes{}(a); }}\n", link, link + 1);
  text += "static int passes20(int[] a) { return a[0]; } static int deep() { return passes0(new int[1]); }";
  text += "static int padded(int[] a, int x) { if (x > 0) {";
  for (int filled = 0; filled < 300; filled += 3) text += "x++;";
  text += "} return a[0] + x; } static int wide() { int[] a = {1}; return 0";
  for (int call = 0; call < 30; ++call) text += " + padded(a, 0)";
  text += "; }\n static void passedToNest() { smallNest(new int[1]); } static void smallNest(int[] a) {";
  for (int level = 0; level < 17; ++level) text += "do { a[0]++;";
  for (int level = 0; level < 17; ++level) text += "} while (kept != null);";
  text += "}\n";
  return text +
         "static void chain4000() { kept = new Object(); } static int tree60(int[] a) { return a[0]; }" +
         "static int tree() { return tree0(new int[1]); } static void nest(int n) { " + loops +
         "kept = new Object(); } }";
}

class Forecast : public testing::Test {
 protected:
  static Analysed& code() {
    static const harness::Workspace workspace;
    static Analysed analysed = [] {
      std::vector sources{harness::source_path("tests/alloc-model/forecast/Hot.java"),
                          harness::source_path("tests/alloc-model/forecast/Causes.java"),
                          workspace.write("Extremes.java", extremes())};
      for (const auto& entry :
           std::filesystem::directory_iterator(harness::source_path("bench/forecast/rules")))
        if (entry.path().extension() == ".java") sources.push_back(entry.path());
      return Analysed(workspace.compile_files(sources));
    }();
    return analysed;
  }

  static const classfile::Method* method(llvm::StringRef name, llvm::StringRef owner = "Hot") {
    return &*std::ranges::find(code().program->find(owner).methods, name, &classfile::Method::name);
  }

  static MethodForecast forecast(const classfile::Method* root, const C2Rules& rules = rules_for(17)) {
    Forecaster forecaster(code().analysis, rules);
    std::vector<MethodForecast> forecasts = forecaster.forecast(root);
    forecaster.judge(forecasts);
    return forecasts.front();
  }

  /// `yes 24 could-be-on-stack merged`, `depends unknown-receiver`, `no`.
  static std::string outcome(llvm::StringRef name, const C2Rules& rules = rules_for(17)) {
    const auto [owner, member] =
        name.contains('#') ? name.split('#') : std::pair(llvm::StringRef("Hot"), name);
    const MethodForecast result = forecast(method(member, owner), rules);
    if (result.allocates == Allocates::No) return "no";
    if (result.allocates == Allocates::Depends) return "depends " + name_of(result.doubt.kind).str();
    return fmt::format("yes {} {} {}", result.bytes_per_call ? std::to_string(*result.bytes_per_call) : "?",
                       name_of(result.culprit()->fate).str(),
                       name_of(result.culprit()->cause.obstacle).str());
  }

  static MethodFates fates(llvm::StringRef name) {
    return Forecaster(code().analysis, rules_for(17))
        .fates_of(*std::ranges::find(code().results, method(name), &analysis::MethodResult::method));
  }
};

TEST_F(Forecast, RemovesWhatStaysLocalInTheSteadyState) {
  for (const char* name : {"local", "captures", "onlyBeforeThrow", "fail", "asserts", "boxesCached",
                           "viaMedium", "remember", "letters", "tagged"})
    EXPECT_EQ(outcome(name), "no") << name;
  EXPECT_EQ(forecast(method("captures")).allocations.at(0).fate, Fate::ScalarReplaced);
}

TEST_F(Forecast, NamesWhatKeepsAnObjectOnTheHeap) {
  EXPECT_EQ(outcome("escapes"), "yes 24 heap escapes");
  EXPECT_EQ(outcome("returned"), "yes 24 heap escapes");
  EXPECT_EQ(outcome("boxes"), "yes ? heap escapes");
  EXPECT_EQ(outcome("indexed"), "yes 32 could-be-on-stack variable-index");
  EXPECT_EQ(outcome("longArray"), "yes 656 could-be-on-stack array-too-long");
  EXPECT_EQ(outcome("sized"), "yes ? could-be-on-stack variable-length");
  EXPECT_EQ(outcome("merged"), "yes 24 could-be-on-stack merged");
  EXPECT_EQ(outcome("carried"), "yes ? could-be-on-stack loop-carried");
  EXPECT_EQ(outcome("hashed"), "yes 24 could-be-on-stack identity-hash");
  EXPECT_EQ(outcome("recursive"), "yes 24 could-be-on-stack recursion");
  EXPECT_THAT(outcome("atomic"), testing::EndsWith("raw-access"));
  EXPECT_THAT(outcome("megamorphic"), testing::EndsWith("many-receivers"));
}

TEST_F(Forecast, NamesWhatCannotBeTakenApart) {
  EXPECT_EQ(outcome("Causes#comparedWhole"), "yes 24 could-be-on-stack bulk-access");
  EXPECT_EQ(outcome("Causes#concatenated"), "yes 24 could-be-on-stack string-contents");
  EXPECT_EQ(outcome("Causes#holdsItself"), "yes 24 could-be-on-stack held-by-heap-object");
  EXPECT_EQ(outcome("Causes#weak"), "yes 32 heap special-class");
  EXPECT_EQ(outcome("Causes#nested"), "yes 48 could-be-on-stack nested-too-deep");
  EXPECT_EQ(outcome("Causes#nested", rules_for(21)), "no");
}

TEST_F(Forecast, NamesWhyACallIsNotInlined) {
  EXPECT_EQ(outcome("Causes#passedToNative"), "yes ? heap not-inlinable");
  EXPECT_EQ(outcome("Causes#viaManyStores"), "yes 24 could-be-on-stack callee-compiled-large");
  EXPECT_EQ(outcome("Causes#viaManyStores", rules_for(17, "-XX:InlineSmallCode=4000")), "no");
  EXPECT_EQ(outcome("Extremes#deep"), "yes 24 could-be-on-stack inlining-too-deep");
  EXPECT_EQ(outcome("Extremes#deep", rules_for(17, "-XX:MaxInlineLevel=25")), "no");
  EXPECT_EQ(outcome("Extremes#wide"), "yes 24 could-be-on-stack inlining-budget");
  EXPECT_EQ(forecast(method("passedToUnknown", "Causes")).allocations.at(0).cause.obstacle,
            Obstacle::UnknownReceiver);
}

TEST_F(Forecast, KeepsWhatAHandlerNeedsUntilHandlersArePruned) {
  EXPECT_EQ(outcome("Handlers#closedAfterRealCall"), "yes 16 could-be-on-stack used-by-handler");
  EXPECT_EQ(outcome("Handlers#closedAfterRealCall", rules_for(21)), outcome("Handlers#closedAfterRealCall"));
  EXPECT_EQ(outcome("Handlers#closedAfterRealCall", rules_for(25)), "no");
  EXPECT_EQ(outcome("Handlers#timedTemporary"), "yes 24 could-be-on-stack used-by-handler");
  EXPECT_EQ(outcome("Handlers#timedTemporary", rules_for(21)), "no");
  EXPECT_EQ(forecast(method("timedInstance", "Handlers"), rules_for(21)).bytes_per_call, 40U);
}

TEST_F(Forecast, KeepsAMemberThatIsLiveAtATrapUntilTheAnalysisRepeats) {
  EXPECT_EQ(outcome("Members#checkThenRead"), "yes 24 could-be-on-stack nested-too-deep");
  EXPECT_EQ(outcome("Members#checkThenRead", rules_for(21)), "no");
  EXPECT_EQ(outcome("Unrolling#fourLiveAtCheck", rules_for(21)), "yes 32 could-be-on-stack variable-index");
}

TEST_F(Forecast, CountsLoopsAndCaughtExceptions) {
  EXPECT_EQ(outcome("thousandTimes"), "yes 24000 heap escapes");
  EXPECT_EQ(forecast(method("thousandTimes")).culprit()->count, 1000U);
  EXPECT_EQ(outcome("forEver"), "yes ? heap escapes");
  EXPECT_EQ(forecast(method("catches")).allocates, Allocates::Yes);
  EXPECT_EQ(outcome("stopIf"), "no");
}

TEST_F(Forecast, SaysWhenOnlyARunCanTell) {
  EXPECT_EQ(outcome("unknown"), "depends unknown-receiver");
  EXPECT_EQ(outcome("inEither"), "depends unknown-receiver");
  EXPECT_EQ(outcome("Causes#callsNative"), "depends unknown-code");
  EXPECT_EQ(outcome("Causes#callsHandle"), "depends unknown-code");
  EXPECT_EQ(outcome("logs"), "depends long-lived-state");
  EXPECT_EQ(outcome("lazily"), "depends long-lived-state");
  EXPECT_EQ(outcome("eitherWay"), "yes 24 heap escapes");
}

TEST_F(Forecast, DistrustsACollectionThatOtherMethodsFill) {
  EXPECT_EQ(outcome("copiesFilled"), "yes ? heap escapes");
}

TEST_F(Forecast, FollowsTheRelease) {
  EXPECT_EQ(outcome("merged", rules_for(25)), "no");
  EXPECT_EQ(outcome("seldom", rules_for(17)), "no");
  EXPECT_EQ(outcome("seldom", rules_for(21)), "yes ? could-be-on-stack callee-rarely-called");
  EXPECT_EQ(rules_for(19).modelled_jdk, 17U);
  EXPECT_FALSE(rules_for(19).measured);
}

TEST_F(Forecast, HonoursFlagsAndPassesOverOthers) {
  for (const char* flags : {"-XX:-DoEscapeAnalysis", "-XX:-EliminateAllocations", "-XX:TieredStopAtLevel=1"})
    EXPECT_EQ(outcome("local", rules_for(17, flags)), "yes 24 could-be-on-stack disabled") << flags;
  EXPECT_EQ(outcome("viaMedium", rules_for(17, "java -Dx=y -XX:FreqInlineSize=30 -jar app.jar")),
            "yes 24 could-be-on-stack callee-too-large");
  EXPECT_EQ(outcome("longArray", rules_for(17, "-XX:EliminateAllocationArraySizeLimit=80")), "no");
  EXPECT_EQ(outcome("boxes", rules_for(17, "-XX:AutoBoxCacheMax=255")), "no");
  EXPECT_EQ(outcome("merged", rules_for(25, "-XX:-ReduceAllocationMerges -XX:+UseCompactObjectHeaders")),
            "yes 16 could-be-on-stack merged");
}

// The limit was checked against JDK 17, 21 and 25.
TEST_F(Forecast, RemovesNothingFromAMethodThatIsTooLargeToCompile) {
  const classfile::Method* largest = method("size8000", "Extremes");
  const classfile::Method* huge = method("size8003", "Extremes");
  ASSERT_EQ(largest->bytecode.size(), 8000U);
  EXPECT_EQ(forecast(largest).allocates, Allocates::No);
  EXPECT_EQ(forecast(huge).bytes_per_call, 24U);
  EXPECT_EQ(forecast(huge).allocations.at(0).cause.obstacle, Obstacle::MethodTooLarge);
  EXPECT_EQ(forecast(huge, rules_for(17, "-XX:-DontCompileHugeMethods")).allocates, Allocates::No);
}

TEST_F(Forecast, SpellsUnusualFlagsAsBaselinesStoreThem) {
  EXPECT_EQ(rules_for(17, "-XX:-EliminateLocks -XX:+ReduceAllocationMerges -Xmx1g").unusual_flags(), "");
  EXPECT_EQ(
      rules_for(25, "-XX:MaxInlineLevel=9 -XX:-Inline -XX:-ReduceAllocationMerges -Xint").unusual_flags(),
      "-Xint -XX:-ReduceAllocationMerges -XX:-Inline -XX:MaxInlineLevel=9");
}

TEST_F(Forecast, ElidesLocksOnObjectsThatNoOtherThreadSees) {
  EXPECT_TRUE(forecast(method("local")).locks.at(0).elided);
  EXPECT_FALSE(forecast(method("escapes")).locks.at(0).elided);
  EXPECT_FALSE(forecast(method("local"), rules_for(17, "-XX:-EliminateLocks")).locks.at(0).elided);
}

TEST_F(Forecast, GivesTheFatesOfAMethodsOwnSites) {
  EXPECT_EQ(fates("local").sites.at(0).fate, Fate::ScalarReplaced);
  EXPECT_THAT(fates("local").locks_elided, testing::ElementsAre(true));
  EXPECT_EQ(fates("captures").sites.at(0).fate, Fate::ScalarReplaced);
  EXPECT_EQ(fates("indexed").sites.at(0).fate, Fate::CouldBeOnStack);
  EXPECT_EQ(fates("escapes").sites.at(0).fate, Fate::Heap);
  EXPECT_EQ(fates("fail").sites.at(0).fate, Fate::NotReached);
}

TEST_F(Forecast, GivesASiteOneFateWhoeverAsks) {
  const std::vector methods = analysis::methods_of(code().program->classes_in_package("java/time/format"));
  analysis::Analysis analysis(code().functions, classfile::World::Open);
  const std::vector results = llvm::cantFail(analysis.scan(methods));
  Forecaster forecaster(analysis, rules_for(17));
  std::vector forecasts = forecaster.forecast(methods);
  forecaster.judge(forecasts);
  std::size_t compared = 0;
  for (const auto& [result, whole, own] : llvm::zip_equal(results, forecasts, forecaster.fates_of(results))) {
    for (const auto& [site, fate] : llvm::zip_equal(result.sites, own.sites)) {
      for (const Allocation& allocation : whole.allocations) {
        if (site.kind != analysis::SiteKind::New || allocation.stack.size() > 1 ||
            allocation.stack.innermost() != site.place)
          continue;
        ++compared;
        EXPECT_EQ(name_of(fate.fate), name_of(allocation.fate))
            << result.method->name.str() << site.place.bci;
      }
    }
  }
  EXPECT_GT(compared, 100U);
}

TEST_F(Forecast, GivesACompiledMethodOneSizeWhoeverAsks) {
  const Cause all = forecast(method("viaManyStores", "Causes")).allocations.at(0).cause;
  const Cause most = forecast(method("viaMostStores", "Causes")).allocations.at(0).cause;
  EXPECT_EQ(most.obstacle, Obstacle::CalleeCompiledLarge);
  EXPECT_EQ(most.amount, all.amount);
}

TEST_F(Forecast, RecordsTheCostOfAMethodBesideItsDoubts) {
  const MethodForecast cost = forecast(method("mixed", "Causes"));
  std::vector<std::string> known;
  for (const Allocation& each : cost.known_allocations()) {
    known.push_back(fmt::format("{} {} B, {} loops, {} frames, {}", each.type->name.str(),
                                each.bytes.value_or(0), each.loop_depth, each.stack.size(),
                                each.condition() == Condition::EveryCall ? "always" : "sometimes"));
  }
  EXPECT_THAT(known, testing::UnorderedElementsAre("[I 24 B, 0 loops, 1 frames, always",
                                                   "[S 24 B, 0 loops, 1 frames, sometimes",
                                                   "[J 32 B, 2 loops, 2 frames, sometimes"));
  EXPECT_EQ(llvm::count_if(cost.allocations,
                           [](const Allocation& each) { return each.condition() == Condition::InDoubt; }),
            1);
}

TEST_F(Forecast, NeverCallsFreeWhatItCouldNotFollow) {
  EXPECT_EQ(forecast(method("chain3000", "Extremes")).allocates, Allocates::Yes);
  EXPECT_EQ(forecast(method("chain0", "Extremes")).doubt.kind, Doubt::Kind::TooComplex);
  EXPECT_EQ(forecast(method("nest", "Extremes")).doubt.kind, Doubt::Kind::TooComplex);
  EXPECT_EQ(forecast(method("tree", "Extremes")).allocates, Allocates::Yes);
  EXPECT_EQ(forecast(method("givesCause", "Causes")).allocates, Allocates::Yes);
  const MethodForecast tangled = forecast(method("passedToNest", "Extremes"));
  EXPECT_EQ(tangled.allocates, Allocates::Depends);
  EXPECT_EQ(tangled.allocations.at(0).cause.obstacle, Obstacle::TooComplex);
}

TEST_F(Forecast, DependsNeitherOnThreadsNorOnWhatElseIsAsked) {
  std::vector methods = analysis::methods_of(code().program->classes_in_package("java/time"));
  const auto digest = [&](unsigned jobs) {
    set_job_count(jobs);
    std::map<const classfile::Method*, std::string> texts;
    for (const MethodForecast& each : Forecaster(code().analysis, rules_for(17)).forecast(methods))
      texts[each.method] = fmt::format("{} {} {}", name_of(each.allocates).str(),
                                       each.bytes_per_call.value_or(1), each.allocations.size());
    return texts;
  };
  const auto forwards = digest(1);
  std::ranges::reverse(methods);
  EXPECT_EQ(digest(4), forwards);
}

TEST_F(Forecast, AgreesWithWhatJdk17Allocates) {
  if (code().program->jdk().feature != 17) GTEST_SKIP() << "the table was measured on JDK 17";
  std::vector<std::string> wrong;
  const std::string table = harness::read_file(harness::source_path("bench/forecast/rules/measured.tsv"));
  for (const llvm::StringRef row : llvm::drop_begin(llvm::split(llvm::StringRef(table).trim(), '\n'))) {
    const auto [name, cells] = row.split('\t');
    const llvm::StringRef measured = cells.split('\t').first;
    const MethodForecast result = forecast(method(name.split('#').second, name.split('#').first));
    const bool bytes_differ = result.bytes_per_call && std::to_string(*result.bytes_per_call) != measured;
    if (bytes_differ || result.allocates != (measured == "0" ? Allocates::No : Allocates::Yes))
      wrong.push_back(name.str());
  }
  // The known misses; docs/forecast.md gives their causes.
  EXPECT_THAT(wrong,
              testing::ElementsAre("Catches#broadClassCaught", "Catches#reported", "Containers#mapToInt",
                                   "Texts#trimmed", "Texts#replaced", "Unrolling#countsBeyondTheCache"));
}

TEST_F(Forecast, LaysObjectsOutAsHotSpotDoes) {
  const auto sizes = [&](unsigned jdk, llvm::StringRef flags) {
    Layout layout(rules_for(jdk, flags).layout);
    classfile::Program& program = *code().program;
    return std::vector{*layout.instance_bytes(program.find("java/lang/Object")),
                       *layout.instance_bytes(program.find("Hot$Wider")),
                       layout.array_bytes(program.find("[B"), 4),
                       layout.array_bytes(program.find("[Ljava/lang/Object;"), 3)};
  };
  using testing::ElementsAre;
  EXPECT_THAT(sizes(17, ""), ElementsAre(16, 24, 24, 32));
  EXPECT_THAT(sizes(8, ""), ElementsAre(16, 32, 24, 32));
  EXPECT_THAT(sizes(17, "-Xmx32g"), ElementsAre(16, 24, 24, 40));
  EXPECT_THAT(sizes(8, "-XX:-UseCompressedOops"), ElementsAre(16, 32, 32, 48));
  EXPECT_THAT(sizes(25, "-XX:+UseCompactObjectHeaders"), ElementsAre(8, 24, 16, 24));
  EXPECT_EQ(Layout(LayoutRules()).instance_bytes(code().program->find("not/Supplied")), std::nullopt);
}

}  // namespace
}  // namespace jescape::alloc_model
