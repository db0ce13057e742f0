// Which allocations are known, how surely, and to how many bytes they come.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "alloc-model/forecast/forecast.h"
#include "tests/analysis/analysed.h"
#include "tests/harness/workspace.h"

namespace jescape::alloc_model {
namespace {

analysis::Analysed& code() {
  static const harness::Workspace workspace;
  static analysis::Analysed analysed = [] {
    std::vector<std::filesystem::path> sources;
    for (const std::string name : {"Steady", "Idioms", "Varying", "Vectors"})
      sources.push_back(harness::source_path("tests/alloc-model/forecast/" + name + ".java"));
    const std::filesystem::path classes =
        workspace.compile_files(sources, "classes", {"-g", "--add-modules", "jdk.incubator.vector"});
    std::filesystem::remove(classes / "Idioms$Absent.class");
    return analysis::Analysed(classes);
  }();
  return analysed;
}

MethodForecast forecast(llvm::StringRef name) {
  static Forecaster forecaster(code().analysis, C2Rules::of(17));
  return forecaster.forecast(code()[name].method).front();
}

/// That of the method's surest allocation on the heap, or `none`.
std::string certainty(llvm::StringRef name) {
  std::optional<Certainty> surest;
  for (const Allocation& allocation : forecast(name).allocations)
    if (allocation.costs_heap())
      surest = std::min(surest.value_or(Certainty::Guarded), allocation.certainty());
  return surest ? name_of(*surest).str() : "none";
}

/// `16..32`, or `16.. length 2 state`, where 2 is the mask of parameters.
std::string range(llvm::StringRef name) {
  const MethodForecast result = forecast(name);
  std::string text =
      fmt::format("{}..{}", result.bytes.least, result.bytes.most ? std::to_string(*result.bytes.most) : "");
  for (const Growth& growth : result.growth)
    text += fmt::format(" {} {}{}", name_of(growth.kind).str(), growth.parameters,
                        growth.depends_on_state ? " state" : "");
  return text;
}

TEST(ByteRanges, HaveBothEndsWhereTheCodeSetsThem) {
  EXPECT_EQ(range("oneOrTwo"), "16..32");
  EXPECT_EQ(range("shortArray"), "16..72 length 1");
  EXPECT_EQ(range("besideFreeRecursion"), "16..16");
  EXPECT_EQ(range("countDown"), "0..0");
  EXPECT_EQ(range("besideUnknownCode"), "16..");
}

TEST(ByteRanges, NameWhatTheyGrowWith) {
  EXPECT_EQ(range("anyArray"), "32.. length 2");
  EXPECT_EQ(range("ownArray"), "16.. length 0 state");
  EXPECT_EQ(range("loop"), "0.. turns 2");
  EXPECT_EQ(range("recursion"), "16.. recursion 0");
}

TEST(KnownAllocations, TheFieldsOfAValueAreArguments) {
  EXPECT_EQ(forecast("absoluteAmount").allocates, Allocates::Yes);
  EXPECT_EQ(forecast("absoluteBalance").doubt.kind, Doubt::Kind::LongLivedState);
  EXPECT_EQ(certainty("traces"), "guarded");
}

TEST(KnownAllocations, AValueMayInheritASetterAndKeepACache) {
  EXPECT_EQ(forecast("ifFixedIsLarge").allocates, Allocates::Yes);
  EXPECT_EQ(forecast("ifRunningIsLarge").doubt.kind, Doubt::Kind::LongLivedState);
  EXPECT_EQ(certainty("description"), "guarded");
}

TEST(KnownAllocations, AStaticThatIsMadeOnceCostsNothing) {
  EXPECT_EQ(forecast("madeOnce").allocates, Allocates::No);
  EXPECT_EQ(certainty("madeAgain"), "guarded");
}

TEST(KnownAllocations, ReadingATextIsFreeUnlessOneOfTheInputSaysOtherwise) {
  EXPECT_EQ(forecast("lengthOf").allocates, Allocates::No);
  EXPECT_EQ(forecast("lastOf").doubt.kind, Doubt::Kind::UnknownReceiver);
  EXPECT_EQ(certainty("lastOf"), "known");
}

TEST(KnownAllocations, AHandlerOfEveryExceptionIsNeverTakenForFree) {
  EXPECT_EQ(certainty("swallowsBadNumber"), "known");
  EXPECT_EQ(forecast("swallowsBadState").doubt.kind, Doubt::Kind::CaughtException);
  EXPECT_TRUE(forecast("swallowsBadState").known_allocations().empty());
  EXPECT_EQ(forecast("swallowsNothing").allocates, Allocates::No);
}

TEST(KnownAllocations, AnExceptionIsFollowedThroughAHandlerThatMayThrowIt) {
  EXPECT_EQ(certainty("swallowsUnlessStrict"), "known");
  EXPECT_EQ(certainty("swallowsAroundResource"), "known");
}

TEST(KnownAllocations, AnExceptionThatIsReportedOrNotFollowedIsADoubt) {
  for (const char* name : {"reportsBadNumber", "reportsBadState", "addsOrSaturates", "copiesIfItFits"}) {
    EXPECT_EQ(forecast(name).doubt.kind, Doubt::Kind::CaughtException) << name;
    EXPECT_TRUE(forecast(name).known_allocations().empty()) << name;
  }
  EXPECT_EQ(forecast("reportsAnything").allocates, Allocates::No);
  EXPECT_EQ(forecast("copiesOrReports").allocates, Allocates::No);
}

TEST(KnownAllocations, WhatASteadyStateAvoidsIsGuarded) {
  for (const char* name :
       {"behindLevel", "behindJdkLevel", "behindSetting", "hooked", "lazily", "grows", "cached", "sampled"})
    EXPECT_EQ(certainty(name), "guarded") << name;
  EXPECT_TRUE(forecast("lazily").known_allocations().empty());
}

TEST(KnownAllocations, OtherTestsOfStateLeaveItLikely) {
  for (const char* name : {"everyOtherCall", "whenLarge", "whileOpen", "unlessLevel", "forEachElement"})
    EXPECT_EQ(certainty(name), "likely") << name;
  EXPECT_FALSE(forecast("whenLarge").known_allocations().empty());
}

TEST(KnownAllocations, ADoubtHidesNothingBesideIt) {
  for (const char* name :
       {"byArgument", "afterLevel", "afterUnknownCode", "inRotatedLoop", "throughInterface"})
    EXPECT_EQ(certainty(name), "known") << name;
}

TEST(KnownAllocations, TheIteratorOfAListOfUncertainClassIsKnown) {
  for (const char* name : {"walksUnknown", "walksOneOfTwo", "walksOneOfThree"})
    EXPECT_EQ(certainty(name), "known") << name;
  for (const char* name : {"indexesUnknown", "indexesOneOfThree"}) EXPECT_EQ(certainty(name), "none") << name;
}

TEST(KnownAllocations, NoCollectionOfTheJdkStandsInForAMissingClass) {
  EXPECT_EQ(certainty("walksAbsent"), "none");
  EXPECT_EQ(forecast("walksAbsent").allocates, Allocates::Depends);
}

TEST(KnownAllocations, AnExceptionThatLeavesAClosureIsKnown) {
  EXPECT_EQ(certainty("returnsFromClosure"), "known");
  EXPECT_EQ(forecast("returnsFromLoop").allocates, Allocates::No);
}

TEST(KnownAllocations, AGuardAgainstOverflowMergesNothing) {
  EXPECT_EQ(forecast("guardsOverflow").allocates, Allocates::No);
  EXPECT_EQ(certainty("testsSentinel"), "known");
}

TEST(KnownAllocations, VectorsOfAConstantSpeciesAreFree) {
  for (const char* name : {"constantSpecies", "merged", "speciesOfVector", "onlyLength"})
    EXPECT_EQ(forecast(name).allocates, Allocates::No) << name;
  for (const char* name : {"variableSpecies", "variableOperator", "stored", "copiedOut"})
    EXPECT_EQ(certainty(name), "known") << name;
  EXPECT_EQ(forecast("variableSpecies").culprit()->cause.obstacle, Obstacle::VariableSpecies);
  EXPECT_EQ(certainty("onlyLoads"), "likely");
}

}  // namespace
}  // namespace jescape::alloc_model
