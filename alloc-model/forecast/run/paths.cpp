#include "alloc-model/forecast/run/paths.h"

#include <llvm/ADT/STLExtras.h>

namespace jescape::alloc_model::forecasting {
namespace {

constexpr std::size_t most_spare_paths = 64;

}  // namespace

void Paths::copy(Path& into, const Path& from) {
  if (into.cells.capacity() == 0 && !spare_cells_.empty()) {
    into.cells = std::move(spare_cells_.back());
    spare_cells_.pop_back();
  }
  into = from;
}

void Paths::move(Path& into, Path& from) {
  into.swap(from);
  release(from);
}

void Paths::release(Path& path) {
  path.live = false;
  std::vector<Value> cells = std::exchange(path.cells, {});
  if (cells.capacity() != 0 && spare_cells_.size() < most_spare_paths)
    spare_cells_.push_back(std::move(cells));
}

void Paths::merge(Path& into, Path& from) {
  if (!into.live) {
    into.swap(from);
    return;
  }
  from.live = false;
  into.fork |= from.fork;
  into.rarity = std::min(into.rarity, from.rarity);
  into.doubt = std::min(into.doubt, from.doubt);
  if (into.last_event != from.last_event)
    into.last_event =
        trace_.events.add({.kind = Event::Kind::Join, .previous = into.last_event, .other = from.last_event});
  budget_.charge(from.cells.size() / joined_cells_per_step);
  if (into.cells.size() < from.cells.size()) into.cells.resize(from.cells.size());
  for_each_difference(into.cells, from.cells, [&](std::size_t index) {
    lattice_.join(into.cells[index], from.cells[index], into.fork);
  });
  std::erase_if(into.refinements, [&](const Refinement& known) {
    return llvm::none_of(from.refinements, [&](const Refinement& other) {
      return other.id == known.id && same_contents(other.value, known.value);
    });
  });
}

void Paths::merge(Outcome& into, Path& from, const Value& value) {
  if (!from.live) return;
  if (into.path.live)
    lattice_.join(into.value, value, into.path.fork | from.fork);
  else
    into.value = value;
  merge(into.path, from);
}

}  // namespace jescape::alloc_model::forecasting
