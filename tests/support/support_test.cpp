#include <gtest/gtest.h>
#include <llvm/Support/Regex.h>

#include <latch>
#include <random>

#include "support/arena.h"
#include "support/glob.h"
#include "support/parallel.h"
#include "support/side_table.h"
#include "support/threads/thread_pool.h"

namespace jescape {
namespace {

TEST(Arena, KeepsWhatSeveralThreadsWrote) {
  set_job_count(4);
  Arena arena;
  std::vector<llvm::StringRef> saved(3000);
  const auto text = [](std::size_t index) { return std::string(index * 7, static_cast<char>(index)); };
  parallel_for(saved.size(), [&](std::size_t index) { saved[index] = arena.save(text(index)); });
  for (std::size_t index = 0; index < saved.size(); ++index) ASSERT_EQ(saved[index], text(index));
}

TEST(Arena, TwoThatTakeTurnsWasteNothingHoweverManyCameBetween) {
  Arena lasting;
  for (int count = 0; count < 600; ++count) {
    Arena passing;
    const auto* first = static_cast<char*>(lasting.allocate(8));
    passing.allocate(8);
    ASSERT_LT(static_cast<char*>(lasting.allocate(8)) - first, 64) << count;
  }
}

TEST(SideTable, GivesEveryThreadTheFirstValue) {
  set_job_count(4);
  SideTable<int> table;
  std::vector<int> candidates(1000);
  std::vector<int*> got(candidates.size());
  parallel_for(got.size(), [&](std::size_t index) {
    got[index] = table.get_or_make(max_dense_id - 1, [&] { return &candidates[index]; });
  });
  for (const int* value : got) ASSERT_EQ(value, table[max_dense_id - 1].load());
  EXPECT_EQ(table[0].load(), nullptr);
}

TEST(ThreadPool, RunsNestedWorkAllAtOnceAndKeepsItsThreads) {
  std::latch all_running(9);
  run_together(3, [&](unsigned) { run_together(3, [&](unsigned) { all_running.arrive_and_wait(); }); });

  thread_local bool has_run = false;
  std::atomic<unsigned> new_threads = 0;
  for (int round = 0; round < 100; ++round)
    run_together(3, [&](unsigned) { new_threads += !std::exchange(has_run, true); });
  EXPECT_LE(new_threads, 9U);
}

TEST(Glob, AgreesWithARegularExpression) {
  std::mt19937 random(1);
  const auto word_of = [&](llvm::StringRef letters) {
    std::string word(random() % 7, ' ');
    for (char& letter : word) letter = letters[random() % letters.size()];
    return word;
  };
  for (int round = 0; round < 3000; ++round) {
    const std::string pattern = word_of("a[**");
    const std::string text = word_of("a[");
    std::string expression;
    for (const char letter : pattern) expression += letter == '*' ? ".*" : llvm::Regex::escape({&letter, 1});
    ASSERT_EQ(glob_matches(pattern, text), llvm::Regex("^" + expression + "$").match(text))
        << pattern << " " << text;
  }
}

}  // namespace
}  // namespace jescape
