// Cycles that are large enough to be solved on all cores.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "tests/analysis/analysed.h"
#include "tests/harness/workspace.h"

namespace jescape::analysis {
namespace {

constexpr std::size_t method_count = 600;

/// Each method has two parameters. Parameter `2 * m + p` is passed as those of its list.
struct Web {
  std::vector<std::vector<std::size_t>> passed_as{2 * method_count};
  std::vector<bool> escapes = std::vector<bool>(2 * method_count);
  std::string source = "class Web { static Object sink; static boolean never;";

  explicit Web(unsigned seed) {
    std::mt19937 random(seed);
    for (std::size_t method = 0; method < method_count; ++method) {
      source += fmt::format(
          "static void start{0}() {{ m{0}(new int[1], new int[2]); }}\n"
          "static void m{0}(Object a, Object b) {{ m{1}(new Object(), new Object()); hold(a, b);",
          method, (method + 1) % method_count);
      for (const char* const own : {"a", "b"}) add_uses(2 * method + (*own == 'b'), own, random);
      source += "}\n";
    }
    source += "static void hold(Object a, Object b) { if (never) m0(new Object(), new Object()); } }";
    for (std::size_t round = 0; round < escapes.size(); ++round)
      for (const auto [from, targets] : llvm::enumerate(passed_as))
        for (const std::size_t to : targets) escapes[from] = escapes[from] || escapes[to];
  }

  void add_uses(std::size_t parameter, const char* name, std::mt19937& random) {
    for (unsigned calls = random() % 3; calls > 0; --calls) {
      const std::size_t to = passed_as[parameter].emplace_back(random() % escapes.size());
      source += fmt::format("m{}({}, {});", to / 2, to % 2 == 0 ? name : "sink", to % 2 == 1 ? name : "sink");
    }
    escapes[parameter] = random() % 40 == 0;
    if (escapes[parameter]) source += fmt::format("sink = {};", name);
  }
};

TEST(Cycles, ALargeOneIsSolvedExactlyAndAlikeOnAnyNumberOfThreads) {
  const Web web(1);
  ASSERT_THAT(web.escapes, testing::AllOf(testing::Contains(true), testing::Contains(false)));
  const harness::Workspace workspace;
  const auto classes = workspace.compile({{"Web.java", web.source}});
  std::vector<std::vector<std::size_t>> path_lengths;
  for (const unsigned jobs : {1, 2, 5}) {
    set_job_count(jobs);
    const Analysed analysed(classes);
    std::vector<std::size_t>& lengths = path_lengths.emplace_back();
    for (std::size_t parameter = 0; parameter < web.escapes.size(); ++parameter) {
      const Site& site = analysed["start" + std::to_string(parameter / 2)].sites[parameter % 2];
      ASSERT_EQ(site.verdict, web.escapes[parameter] ? Verdict::GlobalEscape : Verdict::NoEscape)
          << parameter;
      lengths.push_back(path_of(site).size());
    }
  }
  set_job_count(0);
  EXPECT_THAT(path_lengths, testing::Each(path_lengths.front()));
}

}  // namespace
}  // namespace jescape::analysis
