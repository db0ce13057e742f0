// What fails by default and on hot paths, on the edits in edits/costs.edits.
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "tests/gate/support.h"

namespace jescape::gate_test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Lines = std::vector<std::int64_t>;

Lines marked(llvm::ArrayRef<llvm::StringRef> marks) {
  const std::string source = version_of(edits_file("costs"), Version::Head);
  Lines lines;
  std::int64_t number = 0;
  for (const llvm::StringRef line : llvm::split(source, '\n')) {
    ++number;
    if (llvm::is_contained(marks, line.split("// ! ").second)) lines.push_back(number);
  }
  return lines;
}

Lines reported(const std::string& document, const std::string& list) {
  Lines lines;
  for (const llvm::json::Object& entry : entries(document, list)) lines.push_back(*entry.getInteger("line"));
  llvm::sort(lines);
  return lines;
}

class Costs : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    space = std::make_unique<harness::Workspace>();
    compile_edits(*space, "app", "costs/Costs.java", edits_file("costs"));
    space->run({"git", "init", "--quiet"});
  }
  static void TearDownTestSuite() { space.reset(); }

  static harness::Outcome diff(Words options, const std::string& config = "") {
    space->write("jescape.toml", config);
    options.insert(options.begin(), {"diff", "app-base", "app-head"});
    return jescape(*space, options);
  }
  static std::string json(const std::string& config) { return diff({"--format", "json"}, config).out; }

  static inline std::unique_ptr<harness::Workspace> space;
};

const std::string all_hot = "hot = ['*#run']\n";

TEST_F(Costs, OnlyAFirstAllocationFailsByDefault) {
  const std::string document = json("");
  EXPECT_EQ(reported(document, "regressions"), marked({"fails"}));
  EXPECT_EQ(reported(document, "notices"), marked({"hot", "cold"}));
  EXPECT_EQ(reported(document, "undecided"), marked({"undecided"}));
}

TEST_F(Costs, WhatAddsToAHotPathFails) {
  const std::string document = json(all_hot);
  EXPECT_EQ(reported(document, "regressions"), marked({"fails", "hot"}));
  EXPECT_EQ(reported(document, "notices"), marked({"cold"}));
  EXPECT_EQ(diff({"--format", "json", "--hot", "run"}).out, document);
  EXPECT_EQ(json("gate.no_new_allocation = ['costs.*#run()']"), document);
}

TEST_F(Costs, AFixNeverFails) {
  const harness::Outcome outcome =
      jescape(*space, {"diff", "app-head", "app-base", "--hot", "run", "--format", "json"});
  EXPECT_THAT(changes(outcome.out), IsEmpty());
  EXPECT_THAT(changes(outcome.out, "improvements"), Contains("allocates-more LargerArray#run"));
}

TEST_F(Costs, ABaselineGivesTheSameAnswer) {
  jescape(*space, {"baseline", "app-base", "--out", "base.baseline"});
  const std::string direct = json(all_hot);
  EXPECT_EQ(jescape(*space, {"diff", "base.baseline", "app-head", "--format", "json", "--jobs", "5"}).out,
            direct);
}

TEST_F(Costs, AnotherCompilerChangesNoCost) {
  ecj(*space, "app-head-src", "ecj", {"-17", "-g"});
  for (const auto& [base, head] : {std::pair{"app-head", "ecj"}, {"ecj", "app-head"}}) {
    const std::string document =
        jescape(*space, {"diff", base, head, "--hot", "run", "--format", "json"}).out;
    // One of them makes a builder for a concatenation, where the other has `invokedynamic`.
    EXPECT_THAT(changes(document), testing::Each(HasSubstr("GuardDropped"))) << base;
  }
}

TEST_F(Costs, EachRuleHasItsLevel) {
  EXPECT_EQ(reported(json("gate.rules.allocates = 'report'"), "regressions"), Lines());
  EXPECT_THAT(changes(json("gate.rules.allocates-more = 'fail'")),
              Contains("allocates-more OffTheHotPath#report"));
  EXPECT_THAT(changes(json("gate.rules = {allocates-more = 'off', allocates = 'Off'}"), "notices"),
              ElementsAre("escapes EscapesFromTheHeap#run"));
  EXPECT_EQ(reported(json(all_hot + "gate.rules.hot = 'report'"), "regressions"), marked({"fails"}));
  EXPECT_THAT(diff({}, "gate.rules.hot = 'warn'").err, HasSubstr("jescape.toml:1: `hot` must be"));
  EXPECT_THAT(diff({}, "gate.rules.hott = 'fail'").err, HasSubstr("unknown rule `hott`"));
}

TEST_F(Costs, AHotPathLeadsOutOfTheGatedPackages) {
  space->compile({{"Other.java", "package other; class Other { void idle() {} }"}}, "other");
  space->write("jescape.toml", "hot = 'AnotherObject#run'\ngate.packages = ['other']");
  EXPECT_THAT(
      changes(jescape(*space, {"diff", "app-base:other", "app-head", "other", "--format", "json"}).out),
      ElementsAre("allocates-more AnotherObject#make"));
}

TEST_F(Costs, AnEntryPointThatMatchesNothingIsAnError) {
  const harness::Outcome outcome = diff({"--hot", "LargerArray#rnu"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("--hot: the hot entry point `LargerArray#rnu` matches no method"));
}

TEST_F(Costs, TheCommentHasWordsBytesAndLinks) {
  const std::string comment = diff({"--hot", "AnotherObject#run", "--format", "markdown", "--source",
                                    "app-head-src", "--source-url", "https://example.org/blob/1/"},
                                   "gate.rules.allocates = 'off'")
                                  .out;
  EXPECT_THAT(comment, HasSubstr("- `AnotherObject.make` allocates more: `long[]` at [`Costs.java:"));
  EXPECT_THAT(comment, HasSubstr("`24 -> 48 bytes a call`"));
  EXPECT_THAT(
      comment,
      testing::ContainsRegex(
          R"(hot path of `AnotherObject.run`.*: \[`AnotherObject.run`\]\(<https://example.org/blob/1/app-head-src/costs/Costs.java#L[0-9]+>\) → \[`AnotherObject.make`\])"));
  EXPECT_THAT(comment, HasSubstr("changed methods could not be judged in full: "));
}

TEST_F(Costs, ThePrintedAcceptancesLetItPassOnceTheyHaveReasons) {
  const std::string text = diff({}, all_hot).out;
  std::string pasted = all_hot, explained = all_hot;
  for (const llvm::StringRef line : llvm::split(text, '\n')) {
    if (!line.starts_with("  [[") && !line.starts_with("  cause = ") && !line.starts_with("  reason = "))
      continue;
    pasted += line.str() + "\n";
    explained += line.starts_with("  reason") ? "reason = 'measured'\n" : line.str() + "\n";
  }
  EXPECT_THAT(diff({}, pasted).err, HasSubstr("`reason` needs text"));
  const harness::Outcome outcome = diff({}, explained);
  EXPECT_EQ(outcome.status, 0) << outcome.out;
  EXPECT_THAT(outcome.err, IsEmpty());
}

const char* const two_entries = R"( class Shop {
   @interface Benchmark {}
   static Object kept;
   @Benchmark Object timed() { return make(); }
   Object served() { return make(); }
   Object make() {
+    kept = new int[1];
     return new Object();
   }
+  @Benchmark Object added() { return new long[1]; }
+  Object describe(Runnable listener) { return new char[3]; }
   void notify(Runnable listener) {
+    listener.run();
   }
-  public String toString() { return "shop"; }
 })";

TEST(HotEntries, BenchmarksAreHotAndEachEntryAcceptsForItself) {
  const harness::Workspace space;
  compile_edits(space, "shop", "Shop.java", two_entries);
  const auto diff = [&](const std::string& config) {
    space.write("jescape.toml", config);
    return jescape(space, {"diff", "shop-base", "shop-head", "--format", "json"}).out;
  };
  const auto entry_of = [&](const std::string& config) {
    return text_of(*entries(diff(config)).at(0).getObject("hot"), "method");
  };
  const std::string accept =
      "[[gate.accept]]\nmethod = 'Shop#timed'\nchange = 'new-allocation'\nreason = 'slow'";
  EXPECT_THAT(changes(diff("")), ElementsAre("allocates-more Shop#make"));
  EXPECT_EQ(entry_of(""), "timed");
  EXPECT_THAT(changes(diff(accept), "accepted"), ElementsAre("allocates-more Shop#make"));
  EXPECT_EQ(entry_of("hot = ['Shop#served']\n" + accept), "served");

  Words unjudged;
  for (const llvm::json::Object& entry : entries(diff(""), "unjudged"))
    unjudged.push_back(text_of(entry, "reason") + " " + text_of(entry, "method"));
  EXPECT_THAT(unjudged,
              ElementsAre("unknown-code notify", "inherited toString", "new added", "new describe"));
}

TEST(HotEntries, LeadThroughACallWithManyImplementations) {
  std::string edits =
      " abstract class Step { static Object kept; abstract void go(); static void run(Step step) { "
      "step.go(); } }\n";
  for (int number = 0; number < 20; ++number) {
    edits += " class Step" + std::to_string(number) + " extends Step { void go() { kept = new Object();\n";
    edits += number == 17 ? "+kept = new int[1];\n } }\n" : " } }\n";
  }
  const harness::Workspace space;
  compile_edits(space, "steps", "Step.java", edits);
  EXPECT_THAT(
      changes(jescape(space, {"diff", "steps-base", "steps-head", "--hot", "run", "--format", "json"}).out),
      ElementsAre("allocates-more Step17#go"));
}

const char* const library = R"(
  import java.util.function.IntConsumer;
  import jescape.annotations.NoAllocation;
  public abstract class Bits {
    abstract int first();
    byte[] buffer;
    static final class Dense extends Bits { int first() { return 0; } }
    static final class Sparse extends Bits { int first() { return buffer[0]; } }
    static final class Runs extends Bits { int first() { return buffer[1]; } }
    void refill() { buffer = new byte[buffer.length]; }
    @NoAllocation int ownSubclasses() { return first(); }
    @NoAllocation void callback(IntConsumer each) { each.accept(first()); }
    @NoAllocation(except = "IntConsumer#accept") void exemptCallback(IntConsumer each) { each.accept(first()); }
    @NoAllocation int refills() { refill(); return first(); }
    @NoAllocation(except = {"other", "refill"}) int exemptRefill() { refill(); return first(); }
    @NoAllocation(except = "refill") Object exemptsTooLittle() { refill(); return new int[1]; }
    @NoAllocation(except = "*") Object exemptsItself() { return new int[1]; }
  })";

TEST(Exemptions, CoverWhatTheyNameAndNoMore) {
  const harness::Workspace space;
  space.compile({{"Bits.java", library}}, "bits", {"-cp", annotations_jar()});
  EXPECT_THAT(changes(jescape(space, {"check", "bits", "--format", "json"}).out),
              ElementsAre("promise Bits#callback", "promise Bits#exemptsItself",
                          "promise Bits#exemptsTooLittle", "promise Bits#refills"));
}

}  // namespace
}  // namespace jescape::gate_test
