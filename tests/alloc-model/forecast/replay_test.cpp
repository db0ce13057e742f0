// The fates of sampled objects, by what the stacks of a run show.
#include "alloc-model/forecast/recorded/replay.h"

#include <gtest/gtest.h>

#include "tests/analysis/analysed.h"
#include "tests/harness/workspace.h"

namespace jescape::alloc_model {
namespace {

using Coverage = RecordedRun::Coverage;
using Frames = std::vector<RecordedFrame>;

analysis::Analysed& code() {
  static const harness::Workspace workspace;
  static analysis::Analysed analysed(
      workspace.compile_files({harness::source_path("tests/alloc-model/forecast/Sampled.java")}));
  return analysed;
}

const classfile::Class& nested(const std::string& name) { return code().program->find("Sampled$" + name); }

/// In `method` or `Nested#method`, at the `new` of the class `what` or at the call of the method
/// `what`.
Place place(llvm::StringRef name, const std::string& what) {
  const auto [owner, member] = name.split('#');
  const classfile::Method& method =
      member.empty() ? *code()[name].method
                     : *std::ranges::find(nested(owner.str()).methods, member, &classfile::Method::name);
  const auto at = llvm::find_if(code().functions.of(method)->instructions, [&](const ir::Instruction& each) {
    if (each.op == ir::Op::InvokeDynamic) return each.dynamic->name == what;
    return each.op == ir::Op::New ? each.class_operand->name.ends_with(what)
                                  : each.op == ir::Op::Invoke && each.member->name == what;
  });
  return {&method, at->bci};
}

RecordedFrame inlined(llvm::StringRef name, const std::string& what) {
  return {.place = place(name, what), .is_inlined = true};
}
RecordedFrame root(llvm::StringRef name, const std::string& what) {
  return {.place = place(name, what), .is_root = true};
}

/// `scalar-replaced`, or the cause.
std::string fate(const RecordedRun& run, const Frames& sample, const classfile::Class* type = nullptr) {
  Forecaster forecaster(code().analysis, C2Rules::of(17));
  const SiteFate found = forecaster.replay(run)->fate_under(sample, type);
  return (found.cause ? name_of(found.cause.obstacle) : name_of(found.fate)).str();
}

/// Of the first of a run's stacks, each of which has that many samples.
std::string fate(const std::vector<Frames>& stacks, Coverage coverage = Coverage::EveryObject,
                 std::uint64_t samples = 1) {
  RecordedRun run(coverage);
  for (const Frames& frames : stacks) run.add_stack(frames, samples);
  return fate(run, stacks.front());
}

TEST(Replay, TriesEachFrameAsARootWhereTheProfileDoesNotTell) {
  const Frames sample{{place("make", "Made")}, {place("captures", "make")}};
  EXPECT_EQ(fate({sample}), "scalar-replaced");
  EXPECT_EQ(fate({{sample.front()}}), "escapes");
}

TEST(Replay, InlinesWhatTheRunInlinedAndNoMore) {
  EXPECT_EQ(fate({{inlined("make", "Made"), root("captures", "make")}}), "scalar-replaced");
  EXPECT_EQ(fate({{root("make", "Made"), root("captures", "make")}}), "seen-not-inlined");
}

TEST(Replay, DoesNotBlameC2ForWhatC1MayHaveCompiled) {
  EXPECT_EQ(fate({{root("make", "Made"), root("captures", "make")}}, Coverage::WhatC2Left),
            "scalar-replaced");
  const Frames warming_up{root("make", "Made"), root("captures", "make")};
  EXPECT_EQ(fate({warming_up}, Coverage::Sampled), "scalar-replaced");
  EXPECT_EQ(fate({warming_up}, Coverage::Sampled, 1000), "seen-not-inlined");
}

TEST(Replay, TakesTheReceiversOfACallFromAllStacks) {
  const auto through = [](const std::string& source) {
    return Frames{{place(source + "#next", "Made")}, {place("pulls", "next")}};
  };
  EXPECT_EQ(fate({through("First")}), "scalar-replaced");
  EXPECT_EQ(fate({through("First"), through("Second")}), "merged");
  EXPECT_EQ(fate({through("First"), through("Second"), through("Third")}), "many-receivers");
}

/// In a run that shows those classes at work, the first of them most.
std::string fate_beside(const Frames& sample, const std::vector<std::string>& live) {
  RecordedRun run(Coverage::EveryObject);
  run.add_stack(sample, 1);
  for (const auto [index, name] : llvm::enumerate(live)) run.add_instance(nested(name), live.size() - index);
  return fate(run, sample);
}

TEST(Replay, GivesACallWithNoSampleTheCommonestClass) {
  EXPECT_EQ(fate_beside({root("hands", "Made")}, {"Quiet", "Keeping"}), "scalar-replaced");
  EXPECT_EQ(fate_beside({root("hands", "Made")}, {"Keeping", "Quiet"}), "escapes");
  EXPECT_EQ(fate_beside({root("underHandler", "Made")}, {"Wrapping", "Plain"}), "scalar-replaced");
}

TEST(Replay, DropsAGuessThatWouldHaveLeftASample) {
  EXPECT_EQ(fate_beside({root("besideCall", "Made")}, {"Costly"}), "scalar-replaced");
}

TEST(Replay, TriesAnInlinedFrameWhereItsRootDoesNotComeToTheObject) {
  EXPECT_EQ(fate({{inlined("make", "Made"), inlined("captures", "make"), root("behindUnseen", "captures")}}),
            "scalar-replaced");
}

TEST(Replay, LeavesOutAPathWhoseAllocationWouldHaveShown) {
  const Frames made{root("reports", "Made")};
  EXPECT_EQ(fate({made}), "scalar-replaced");
  EXPECT_EQ(fate({made, {root("reports", "Report")}}), "escapes");
  EXPECT_EQ(fate({made}, Coverage::Sampled, 1000), "scalar-replaced");
  EXPECT_EQ(fate({made}, Coverage::Sampled, 3), "escapes");
  EXPECT_EQ(fate({made}, Coverage::WhatC2Left, 1000), "escapes");
}

TEST(Replay, LeavesOutAGuardedCallUnlessAStackShowsIt) {
  const Frames made{root("logs", "Made")};
  EXPECT_EQ(fate({made}), "scalar-replaced");
  EXPECT_EQ(fate({made, {root("logs", "keep")}}), "escapes");
}

TEST(Replay, ExpectsNoSpecialCaseThatGivesAnOlderObject) {
  EXPECT_EQ(fate({{inlined("makeUnlessEmpty", "Made"), root("meetsConstant", "makeUnlessEmpty")}}),
            "scalar-replaced");
  EXPECT_EQ(fate({{inlined("orMade", "Made"), root("meetsArgument", "orMade")}}), "scalar-replaced");
}

TEST(Replay, LeavesOutACallThatWouldHaveAllocatedEachTime) {
  const Frames made{root("reportsByCall", "Made")};
  const Frames elsewhere{inlined("report", "Report"), root("alsoReports", "report")};
  EXPECT_EQ(fate({made, elsewhere}), "scalar-replaced");
  EXPECT_EQ(fate({made, {inlined("report", "Report"), root("reportsByCall", "report")}}), "escapes");
  EXPECT_EQ(fate({made, elsewhere}, Coverage::Sampled, 1000), "escapes");
}

TEST(Replay, TakesFromOtherCallsWhetherACalleeIsInlined) {
  const auto beside = [](const RecordedFrame& busy) {
    return fate({{root("handsToBusy", "Made")},
                 {inlined("report", "Report"), busy, root("alsoHandsToBusy", "busy")}});
  };
  EXPECT_EQ(beside(inlined("busy", "report")), "scalar-replaced");
  EXPECT_EQ(beside(root("busy", "report")), "seen-not-inlined");
}

TEST(Replay, DoesNotFuseABuilderThatCompiledCodeHasMade) {
  const Frames sample{root("builds", "StringBuilder")};
  RecordedRun run(Coverage::EveryObject);
  run.add_stack(sample, 1);
  EXPECT_EQ(fate(run, sample), "scalar-replaced");
  run.add_compiled_allocation(sample.front().place);
  EXPECT_EQ(fate(run, sample), "string-contents");
}

TEST(Replay, TellsAStringFromItsArray) {
  const Frames sample{root("concatenates", "makeConcatWithConstants")};
  RecordedRun run(Coverage::EveryObject);
  run.add_stack(sample, 1);
  EXPECT_EQ(fate(run, sample, &code().program->find("java/lang/String")), "scalar-replaced");
  EXPECT_EQ(fate(run, sample, &code().program->find("[B")), "string-contents");
}

}  // namespace
}  // namespace jescape::alloc_model
