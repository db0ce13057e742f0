#include "alloc-model/profile/collapsed_counts.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>
#include <numeric>
#include <set>

namespace jescape::alloc_model {
namespace {

constexpr std::uint64_t smallest_object = 8;
/// No run samples its rarest stack so often.
constexpr std::uint64_t most_samples = std::uint64_t{1} << 24;
/// Against the chance that numbers of samples have a common divisor.
constexpr double telling_odds = 1e7;

}  // namespace

CountUnit unit_of_counts(llvm::ArrayRef<std::uint64_t> counts) {
  std::set<std::uint64_t> distinct(counts.begin(), counts.end());
  distinct.erase(0);
  if (distinct.empty()) return CountUnit::Unclear;
  const std::uint64_t least = *distinct.begin();
  if (least < smallest_object) return CountUnit::Samples;
  // A total is a sum of sampling intervals and of sizes of objects or TLABs, and those are whole words.
  const bool has_default_interval =
      least >= default_sampling_interval &&
      llvm::any_of(distinct, [](std::uint64_t count) { return count % default_sampling_interval == 0; });
  const std::uint64_t divisor =
      std::reduce(distinct.begin(), distinct.end(), least, std::gcd<std::uint64_t, std::uint64_t>);
  const bool has_divisor =
      divisor >= smallest_object && std::pow(divisor, distinct.size() - 1) >= telling_odds;
  return least >= most_samples || has_default_interval || has_divisor ? CountUnit::Bytes : CountUnit::Unclear;
}

}  // namespace jescape::alloc_model
