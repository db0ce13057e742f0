#include "gate/matching/pairing.h"

#include <llvm/ADT/STLExtras.h>

#include <map>

namespace jescape::gate {

namespace {

/// How much more alike a pair that changes state must be to win over one that does not.
constexpr double benefit_of_doubt = 0.15;
/// How many pairs are compared at most.
constexpr std::size_t max_pairs = std::size_t{1000} * 1000;

struct Leftover {
  std::size_t index;
  /// The other version has its very like, which another took: compilers copy `finally` blocks, and not
  /// equally often.
  bool is_copy;
};

struct Twins {
  std::vector<std::size_t> base;
  std::vector<std::size_t> head;
};

struct Leftovers {
  std::vector<Leftover> base;
  std::vector<Leftover> head;
};

Leftovers pair_twins(llvm::ArrayRef<Candidate> base, llvm::ArrayRef<Candidate> head,
                     std::vector<Pair>& pairs) {
  std::map<std::pair<Hash, Hash>, Twins> groups;
  for (const auto [index, item] : llvm::enumerate(base))
    groups[{item.look, item.state}].base.push_back(index);
  for (const auto [index, item] : llvm::enumerate(head))
    groups[{item.look, item.state}].head.push_back(index);
  Leftovers rest;
  for (const auto& [key, twins] : groups) {
    const std::size_t count = std::min(twins.base.size(), twins.head.size());
    for (std::size_t i = 0; i < count; ++i) pairs.push_back({twins.base[i], twins.head[i]});
    for (const std::size_t index : llvm::drop_begin(twins.base, count))
      rest.base.push_back({index, count != 0});
    for (const std::size_t index : llvm::drop_begin(twins.head, count))
      rest.head.push_back({index, count != 0});
  }
  return rest;
}

void sort_by_kin(std::vector<Leftover>& list, llvm::ArrayRef<Candidate> all) {
  std::ranges::stable_sort(
      list, {}, [&](const Leftover& each) { return std::tie(all[each.index].kin, all[each.index].look); });
}

/// The part of the head's leftovers with which the base's at `position` is compared. Both are sorted by kin.
llvm::ArrayRef<Leftover> neighbours(const Leftovers& rest, std::size_t position,
                                    llvm::ArrayRef<Candidate> base, llvm::ArrayRef<Candidate> head) {
  const auto kin = base[rest.base[position].index].kin;
  const auto kin_in = [&](const std::vector<Leftover>& list, llvm::ArrayRef<Candidate> all) {
    const auto run =
        std::ranges::equal_range(list, kin, {}, [&](const Leftover& each) { return all[each.index].kin; });
    return std::pair<std::size_t, std::size_t>(run.begin() - list.begin(), run.size());
  };
  const auto [base_start, base_count] = kin_in(rest.base, base);
  const auto [head_start, head_count] = kin_in(rest.head, head);
  const std::size_t middle = head_start + (position - base_start) * head_count / base_count;
  const std::size_t width = std::max<std::size_t>(max_pairs / rest.base.size(), 1);
  return llvm::ArrayRef(rest.head).drop_front(middle - std::min(middle, width / 2)).take_front(width);
}

}  // namespace

std::vector<Pair> pair_up(llvm::ArrayRef<Candidate> base, llvm::ArrayRef<Candidate> head, Likeness likeness) {
  std::vector<Pair> pairs;
  Leftovers rest = pair_twins(base, head, pairs);
  const bool are_too_many = rest.base.size() * rest.head.size() > max_pairs;
  if (are_too_many) {
    sort_by_kin(rest.base, base);
    sort_by_kin(rest.head, head);
  }

  std::vector<std::pair<double, Pair>> offers;
  for (const auto [position, before] : llvm::enumerate(rest.base)) {
    for (const Leftover& after :
         are_too_many ? neighbours(rest, position, base, head) : llvm::ArrayRef(rest.head)) {
      const bool changes = base[before.index].state != head[after.index].state;
      if (changes && before.is_copy && after.is_copy) continue;
      const double score = likeness(before.index, after.index);
      // A weak likeness is enough to explain something away, but not to accuse it.
      if (score < (changes ? alike_enough : alike_enough - benefit_of_doubt)) continue;
      offers.push_back({changes ? score - benefit_of_doubt : score, {before.index, after.index}});
    }
  }
  llvm::stable_sort(offers, [](const auto& left, const auto& right) { return left.first > right.first; });

  std::vector<bool> base_taken(base.size());
  std::vector<bool> head_taken(head.size());
  for (const auto& [score, pair] : offers) {
    if (base_taken[pair.base] || head_taken[pair.head]) continue;
    base_taken[pair.base] = head_taken[pair.head] = true;
    pairs.push_back(pair);
  }
  return pairs;
}

}  // namespace jescape::gate
