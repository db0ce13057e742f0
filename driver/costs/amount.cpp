#include "driver/costs/amount.h"

#include <cmath>

namespace jescape::driver {
namespace {

/// Byar's approximation of the limit of a Poisson mean, for a count that need not be whole.
double poisson_limit(double count, double deviations) {
  return count * std::pow(std::max(0.0, 1 - 1 / (9 * count) + deviations / (3 * std::sqrt(count))), 3);
}

}  // namespace

Amount::Amount(const alloc_model::SiteBytes& objects) : samples(objects.samples), variance(objects.variance) {
  (objects.doubt ? in_doubt : by_fate[static_cast<std::size_t>(objects.removal)]) = objects.bytes;
}

// Samples of unequal weight tell as much as fewer equal ones would.
std::optional<Range> Amount::range() const {
  if (samples == 0) return std::nullopt;
  if (variance == 0) return Range{bytes(), bytes()};
  const double weight = variance / bytes(), count = bytes() / weight;
  return Range{weight * poisson_limit(count, -deviations_for_95_percent),
               weight * poisson_limit(count + 1, deviations_for_95_percent)};
}

Amount& Amount::operator+=(const Amount& more) {
  for (auto [bytes, added] : llvm::zip_equal(by_fate, more.by_fate)) bytes += added;
  in_doubt += more.in_doubt;
  samples += more.samples;
  variance += more.variance;
  return *this;
}

Amount Amount::scaled(double factor) const {
  Amount result = *this;
  for (double& bytes : result.by_fate) bytes *= factor;
  result.in_doubt *= factor;
  result.variance *= factor * factor;
  return result;
}

bool costs_more(const Amount& left, const Amount& right) {
  return std::tuple(left.on_heap(), left.bytes(), left.in_doubt) >
         std::tuple(right.on_heap(), right.bytes(), right.in_doubt);
}

}  // namespace jescape::driver
