#include <gtest/gtest.h>

#include "support/arena.h"
#include "support/parallel.h"
#include "support/side_table.h"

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

}  // namespace
}  // namespace jescape
