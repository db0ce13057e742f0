// Bytes, with what could become of them and how far they can be trusted.
#pragma once

#include <array>
#include <optional>

#include "alloc-model/heap/site_bytes.h"

namespace jescape::driver {

inline constexpr double deviations_for_95_percent = 1.96;

struct Range {
  double low = 0;
  double high = 0;
};

struct Amount {
  Amount() = default;
  explicit Amount(const alloc_model::SiteBytes& objects);

  /// Indexed by alloc_model::Removal: what C2 removes (only a profile made without escape analysis has any),
  /// what is proven to die in a frame, and the rest.
  std::array<double, 3> by_fate = {};
  /// Of a forecast: what a steady state may never come to. It is no part of `bytes()`.
  double in_doubt = 0;
  /// 0 where the source has none, or does not count them.
  std::uint64_t samples = 0;
  double variance = 0;

  double bytes() const { return by_fate[0] + on_heap(); }
  /// What is left under C2.
  double on_heap() const { return by_fate[1] + by_fate[2]; }
  /// Where `bytes()` lies with 95% confidence, by sampling alone. Nothing without samples.
  std::optional<Range> range() const;

  Amount& operator+=(const Amount& more);
  Amount scaled(double factor) const;
};

/// The order of every list of costs: what is left under C2 decides.
bool costs_more(const Amount& left, const Amount& right);

}  // namespace jescape::driver
