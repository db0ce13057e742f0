#include "analysis/schedule/cycle.h"

#include "analysis/environment.h"
#include "analysis/summary/fingerprint.h"
#include "analysis/summary/join.h"
#include "analysis/summary/summarize.h"

namespace jescape::analysis {
namespace {

constexpr unsigned changes_until_coarser = 2;
constexpr unsigned changes_until_coarse = 3;
constexpr unsigned changes_until_joined = 7;
constexpr unsigned max_changes = 12;

/// It returns no object and lets all its arguments escape, so no change in a callee can make it wrong.
bool says_the_worst(const Body& summary, Types& types) {
  const auto escapes = [&](const auto& parameter) {
    return !parameter.value() || llvm::any_of(summary.flows, [&](const Flow& flow) {
      return flow.kind == Flow::Kind::Escape && !flow.cold && flow.source == Var(parameter.index());
    });
  };
  return !types.of_result(*summary.method) &&
         llvm::all_of(llvm::enumerate(types.of_parameters(*summary.method)), escapes);
}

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
  Environment& environment = solution.environment;
  const std::size_t changes = member.fingerprints.size() - 1;
  const Grain grain = changes >= changes_until_coarse    ? Grain::Coarse
                      : changes >= changes_until_coarser ? Grain::OneLoadDeep
                                                         : Grain::FreshByClass;
  const Body* summary = &summarize(solution, grain);
  const std::uint64_t print = fingerprint(*summary);
  if (llvm::is_contained(llvm::ArrayRef(member.fingerprints).take_back(member.joined), print)) {
    if (!member.summary) member.summary = summary;
    return;
  }
  const bool swings = member.joined > 1 || llvm::is_contained(member.fingerprints, print);
  const bool joins = member.summary && (swings || changes >= changes_until_joined);
  const bool gives_up = changes + 1 == max_changes;
  member.summary = gives_up ? &environment.models.unknown(*entry.key.method, Reason::Budget)
                   : joins  ? &join(*member.summary, *summary, environment.arena)
                            : summary;
  member.joined = joins ? member.joined + 1 : 1;
  member.fingerprints.push_back(print);
  member.is_final = gives_up || says_the_worst(*member.summary, environment.types);
  for (const SummaryEntry* reader : std::exchange(member.readers, {})) stale_.insert(index_.at(reader));
}

/// Sweeps from the members that were found last, which are mostly callees, to the first.
SummaryEntry* Cycle::next_stale() {
  while (!stale_.empty()) {
    auto next = stale_.lower_bound(sweep_);
    if (next == stale_.begin()) next = stale_.end();
    sweep_ = *--next;
    stale_.erase(next);
    if (!members_[sweep_].is_final) return members_[sweep_].entry;
  }
  return nullptr;
}

}  // namespace jescape::analysis
