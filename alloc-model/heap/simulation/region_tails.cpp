#include "alloc-model/heap/simulation/region_tails.h"

#include <algorithm>
#include <cmath>

namespace jescape::alloc_model {
namespace {

/// MarkSweepDeadRatio.
constexpr double tolerated_share = 0.05;
constexpr int integration_steps = 256;

/// The tails that one kind of object leaves, in bytes.
struct Tails {
  double mean = 0;
  /// Over the well packed regions, and their share.
  double mean_tolerated = 0;
  double tolerated = 1;
};

Tails tails_of(const KeptSizes& sizes, double region) {
  // A humongous object has regions of its own.
  if (sizes.most > region / 2) return {};
  if (sizes.least == sizes.most) return {std::fmod(region, sizes.most), std::fmod(region, sizes.most)};
  // A tail is as likely as it is that the next object is larger.
  double weight = 0, bytes = 0, tolerated_weight = 0, tolerated_bytes = 0;
  for (int step = 0; step < integration_steps; ++step) {
    const double tail = sizes.most * (step + 0.5) / integration_steps;
    const double chance = std::min(1.0, (sizes.most - tail) / (sizes.most - sizes.least));
    weight += chance;
    bytes += chance * tail;
    if (tail > tolerated_share * region) continue;
    tolerated_weight = weight;
    tolerated_bytes = bytes;
  }
  return {bytes / weight, tolerated_bytes / tolerated_weight, tolerated_weight / weight};
}

}  // namespace

RegionTails::RegionTails(llvm::ArrayRef<KeptSizes> kept, double region_bytes) {
  double live_bytes = 0;
  for (const KeptSizes& sizes : kept) live_bytes += sizes.live_bytes;
  if (live_bytes == 0) return;
  for (const KeptSizes& sizes : kept) {
    const Tails tails = tails_of(sizes, region_bytes);
    const double share = sizes.live_bytes / live_bytes;
    fresh_ += share * tails.mean / (region_bytes - tails.mean);
    least_ += share * tails.mean_tolerated / (region_bytes - tails.mean_tolerated);
    settling_ += share * tails.tolerated;
  }
  current_ = fresh_;
}

void RegionTails::promote(double promoted, double old_bytes) {
  if (old_bytes > 0) current_ += (fresh_ - current_) * promoted / old_bytes;
}

}  // namespace jescape::alloc_model
