// What is kept of compilations does not show in a forecast.
#include "alloc-model/forecast/compilations.h"

#include <gmock/gmock.h>

#include "alloc-model/forecast/default_profile.h"
#include "analysis/analysis.h"
#include "tests/harness/workspace.h"

namespace jescape::alloc_model::forecasting {
namespace {

TEST(Compilations, ThoseThatAreDroppedAreMadeAgainAlike) {
  const auto program = llvm::cantFail(classfile::Program::open({{}, {}, harness::jdk_home()}));
  ir::Functions functions(*program);
  analysis::Analysis analysis(functions, classfile::World::Open);
  Knowledge knowledge(functions, llvm::cantFail(C2Rules::of(program->jdk().feature, {})));
  const DefaultProfile profile(knowledge, analysis);
  Compiler compiler(knowledge, profile);
  const auto methods = analysis::methods_of({&program->find("java/math/BigInteger")});

  using Digest = std::tuple<Allocates, std::uint64_t, std::vector<std::vector<Place>>>;
  const auto digests = [&](Compilations& compilations) {
    std::vector<Digest> all(methods.size());
    compilations.for_each_root(methods, {}, [&](std::size_t index, const Compilation& root) {
      const MethodForecast forecast = compilations.follow_calls(root);
      all[index] = {forecast.allocates, forecast.bytes.least, {}};
      for (const Allocation& each : forecast.allocations)
        std::get<2>(all[index]).push_back(each.stack.frames());
    });
    return all;
  };
  Compilations roomy(compiler),
      cramped(compiler, {.total_bytes = 0, .least_kept_bytes = 100'000, .roots_per_round = 16});
  EXPECT_EQ(digests(cramped), digests(roomy));
  EXPECT_NE(roomy.find_in_full(*methods.front()), nullptr);
  EXPECT_EQ(cramped.find_in_full(*methods.front()), nullptr);
}

}  // namespace
}  // namespace jescape::alloc_model::forecasting
