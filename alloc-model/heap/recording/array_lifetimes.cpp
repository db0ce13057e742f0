#include "alloc-model/heap/recording/array_lifetimes.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace jescape::alloc_model {
namespace {

constexpr std::size_t most_kept = 8;
/// Sizes that are read from weights are a little off.
constexpr double size_tolerance = 0.9;
/// Where the survivors do not tell, a buffer most likely lasts until the next replaces it.
constexpr double bonus_for_one = 0.1;

/// A cohort, and how many collections after its first it is last seen.
using Cell = std::pair<std::size_t, std::size_t>;

class Fitter {
 public:
  Fitter(llvm::ArrayRef<LargeArray> arrays, const Volume& volume, Lifetimes& lifetimes)
      : arrays_(arrays), volume_(volume), cohorts_(lifetimes.cohorts) {}

  std::vector<double> fit() {
    std::size_t best = 0;
    double least = 0;
    for (std::size_t kept = 1; kept <= std::min(most_kept, arrays_.size()); ++kept) {
      if (double cost = cost_of(kept); cost < least) std::tie(best, least) = std::pair(kept, cost);
    }
    std::vector<double> deaths;
    for (auto [index, array] : llvm::enumerate(arrays_)) {
      std::optional<Cell> cell = cell_of(index, best);
      bool is_borne_out = !cell || take(*cell, array.bytes);
      deaths.push_back(is_borne_out ? death_of(index, best) : volume_.stretches[cell->first].period.to);
    }
    return deaths;
  }

 private:
  double death_of(std::size_t index, std::size_t kept) const {
    return index + kept < arrays_.size() ? arrays_[index + kept].seconds : never;
  }
  /// Nothing if no collection sees it.
  std::optional<Cell> cell_of(std::size_t index, std::size_t kept) const {
    std::size_t born = volume_.stretch_at(arrays_[index].seconds),
                dies = volume_.stretch_at(death_of(index, kept));
    return dies > born ? std::optional(Cell(born, dies - 1 - born)) : std::nullopt;
  }

  double bytes_in(Cell cell) const {
    if (cell.first >= cohorts_.size()) return 0;
    double bytes = 0;
    for (const Survivors& group : cohorts_[cell.first])
      bytes += group.last_seen == cell.first + cell.second ? group.bytes : 0;
    return bytes;
  }

  bool take(Cell cell, double bytes) {
    double found = bytes_in(cell);
    if (found < size_tolerance * bytes) return false;
    for (Survivors& group : cohorts_[cell.first]) {
      if (group.last_seen == cell.first + cell.second) group.bytes *= std::max(0.0, 1 - bytes / found);
    }
    return true;
  }

  /// Small objects survive at an even rate, and arrays come in lumps: taking the right arrays out of the
  /// survivors leaves them smoother from one cohort to the next. This is the change in their roughness.
  double cost_of(std::size_t kept) const {
    std::map<Cell, double> taken;
    for (auto [index, array] : llvm::enumerate(arrays_)) {
      if (std::optional<Cell> cell = cell_of(index, kept)) taken[*cell] += array.bytes;
    }
    auto left_in = [&](Cell cell) { return bytes_in(cell) - (taken.contains(cell) ? taken.at(cell) : 0); };
    auto change = [&](Cell a, Cell b) {
      return std::abs(left_in(a) - left_in(b)) - std::abs(bytes_in(a) - bytes_in(b));
    };
    double cost = 0;
    for (auto [cell, bytes] : taken) {
      Cell earlier = {cell.first - 1, cell.second}, later = {cell.first + 1, cell.second};
      cost += change(cell, earlier) + (taken.contains(later) ? 0 : change(cell, later));
      cost += std::max(0.0, -left_in(cell)) - (kept == 1 ? bonus_for_one * bytes : 0);
    }
    return cost;
  }

  llvm::ArrayRef<LargeArray> arrays_;
  const Volume& volume_;
  std::vector<std::vector<Survivors>>& cohorts_;
};

}  // namespace

std::vector<double> take_array_lifetimes(llvm::ArrayRef<LargeArray> arrays, const Volume& volume,
                                         Lifetimes& lifetimes) {
  return Fitter(arrays, volume, lifetimes).fit();
}

}  // namespace jescape::alloc_model
