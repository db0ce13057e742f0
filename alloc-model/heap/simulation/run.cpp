#include "alloc-model/heap/simulation/run.h"

namespace jescape::alloc_model {

llvm::StringRef name_of(CollectionKind kind) {
  constexpr llvm::StringRef names[] = {"young", "mixed", "full", "abandoned"};
  return names[static_cast<std::size_t>(kind)];
}

std::vector<TimelinePoint> HeapRun::timeline() const {
  std::vector<TimelinePoint> points = {start};
  for (const Collection& collection : log) {
    points.push_back({collection.seconds, collection.before});
    points.push_back({collection.seconds, collection.after});
  }
  points.push_back(end);
  return points;
}

}  // namespace jescape::alloc_model
