#include "analysis/schedule/cycle.h"

#include "analysis/environment.h"
#include "analysis/summary/fingerprint.h"
#include "analysis/summary/summarize.h"

namespace jescape::analysis {
namespace {

constexpr unsigned changes_until_coarser = 2;
constexpr unsigned changes_until_coarsest = 3;

constexpr unsigned max_changes = 12;

}  // namespace

void Cycle::add(SummaryEntry& entry) {
  index_[&entry] = members_.size();
  members_.push_back({&entry});
}

void Cycle::add_all(Cycle& other) {
  for (const std::size_t stale : other.stale_) stale_.insert(members_.size() + stale);
  for (Member& member : other.members_) {
    index_[member.entry] = members_.size();
    members_.push_back(std::move(member));
  }
}

const Body* Cycle::read(const SummaryEntry& entry, SummaryEntry& reader) {
  Member& member = (*this)[entry];
  member.readers.push_back(&reader);
  return member.summary;
}

void Cycle::update(const SummaryEntry& entry, const Solution& solution) {
  Member& member = (*this)[entry];
  const Grain grain = member.changes >= changes_until_coarsest  ? Grain::Coarse
                      : member.changes >= changes_until_coarser ? Grain::OneLoadDeep
                                                                : Grain::FreshByClass;
  const Body* summary = &summarize(solution, grain);
  const std::uint64_t print = fingerprint(*summary);
  if (print == member.fingerprint) {
    if (!member.summary) member.summary = summary;
    return;
  }
  if (++member.changes == max_changes)
    summary = &solution.environment.models.unknown(*entry.key.method, Reason::Budget);
  member.summary = summary;
  member.fingerprint = print;
  for (const SummaryEntry* reader : std::exchange(member.readers, {})) stale_.insert(index_.at(reader));
}

/// Sweeps from the members that were found last, which are mostly callees, to the first.
SummaryEntry* Cycle::next_stale() {
  while (!stale_.empty()) {
    auto next = stale_.lower_bound(sweep_);
    if (next == stale_.begin()) next = stale_.end();
    sweep_ = *--next;
    stale_.erase(next);
    if (members_[sweep_].changes < max_changes) return members_[sweep_].entry;
  }
  return nullptr;
}

}  // namespace jescape::analysis
