// Which allocations are known, and how surely.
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
    for (const std::string name : {"Steady", "Idioms", "Vectors"})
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

TEST(KnownAllocations, WhatASteadyStateAvoidsIsGuarded) {
  for (const char* name :
       {"behindLevel", "behindJdkLevel", "behindSetting", "lazily", "grows", "cached", "sampled"})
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
