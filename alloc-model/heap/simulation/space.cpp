#include "alloc-model/heap/simulation/space.h"

#include <algorithm>

namespace jescape::alloc_model {

ObjectGroup ObjectGroup::at(double now) const {
  if (now < dies.from) return *this;
  if (now >= dies.to) return {};
  return {bytes * (dies.to - now) / dies.length(), {now, dies.to}, is_whole};
}

double Space::live_at(double now) const {
  double live = immortal_;
  for (const ObjectGroup& group : groups_) live += group.at(now).bytes;
  return live;
}

void Space::add(const ObjectGroup& group) {
  used_ += group.bytes;
  if (group.dies == immortal && !group.is_whole) {
    immortal_ += group.bytes;
  } else if (group.bytes > 0) {
    groups_.push_back(group);
  }
}

void Space::drop_dead(double now) {
  for (ObjectGroup& group : groups_) group = group.at(now);
  std::erase_if(groups_, [](const ObjectGroup& group) { return group.bytes <= 0; });
  tidy_size_ = groups_.size();
}

void Space::tidy(double now) {
  if (groups_.size() > 2 * tidy_size_ + 64) drop_dead(now);
}

void Space::sweep(double now) {
  drop_dead(now);
  used_ = live_at(now);
}

void Space::spill(Space& first, double room, Space& rest) {
  // Which objects a collector finds first is not known: large ones go where they fit, and the small
  // ones share what room is left.
  double small = immortal_;
  for (const ObjectGroup& group : groups_) {
    if (!group.is_whole) {
      small += group.bytes;
    } else if (group.bytes <= room) {
      first.add(group);
      room -= group.bytes;
    } else {
      rest.add(group);
    }
  }
  double share = small > room ? std::max(0.0, room) / small : 1;
  groups_.push_back({immortal_, immortal});
  for (const ObjectGroup& group : groups_) {
    if (group.is_whole) continue;
    first.add({group.bytes * share, group.dies});
    if (share < 1) rest.add({group.bytes * (1 - share), group.dies});
  }
  groups_.clear();
  immortal_ = used_ = 0;
}

}  // namespace jescape::alloc_model
