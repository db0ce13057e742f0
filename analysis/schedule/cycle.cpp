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
/// A smaller cycle is not worth threads, and is solved one member at a time.
constexpr std::size_t least_parallel_size = 512;
constexpr std::size_t most_per_round = 64;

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
  llvm::move(other.replaced_, std::back_inserter(replaced_));
}

void Cycle::note_read(const SummaryEntry& entry, SummaryEntry& reader) {
  (*this)[entry].readers.push_back(&reader);
  (*this)[reader].callees.insert(&entry);
}

Cycle::Draft Cycle::draft(const SummaryEntry& entry, const Solution& solution) const {
  const std::size_t changes = members_[index_.at(&entry)].fingerprints.size() - 1;
  const Grain grain = changes >= changes_until_coarse    ? Grain::Coarse
                      : changes >= changes_until_coarser ? Grain::OneLoadDeep
                                                         : Grain::FreshByClass;
  auto memory = std::make_unique<Scratch>();
  const Body& summary = summarize(solution, grain, *memory);
  return {std::move(memory), &summary, fingerprint(summary)};
}

void Cycle::update(const SummaryEntry& entry, Draft draft, Environment& environment) {
  Member& member = (*this)[entry];
  const auto adopt = [&](const Body& summary) {
    member.summary = &summary;
    replaced_.push_back(std::exchange(member.memory, std::move(draft.memory)));
  };
  if (llvm::is_contained(llvm::ArrayRef(member.fingerprints).take_back(member.joined), draft.fingerprint)) {
    if (!member.summary) adopt(*draft.summary);
    return;
  }
  const std::size_t changes = member.fingerprints.size() - 1;
  const bool swings = member.joined > 1 || llvm::is_contained(member.fingerprints, draft.fingerprint);
  const bool joins = member.summary && (swings || changes >= changes_until_joined);
  const bool gives_up = changes + 1 == max_changes;
  adopt(gives_up ? environment.models.unknown(*entry.key.method, Reason::Budget)
        : joins  ? join(*member.summary, *draft.summary, *draft.memory)
                 : *draft.summary);
  member.joined = joins ? member.joined + 1 : 1;
  member.fingerprints.push_back(draft.fingerprint);
  member.is_final = gives_up || says_the_worst(*member.summary, environment.types);
  for (const SummaryEntry* reader : std::exchange(member.readers, {}))
    if (!(*this)[*reader].is_final) stale_.insert(index_.at(reader));
  if (member.is_final) stale_.erase(index_.at(&entry));
}

/// Sweeps from the members that were found last, which are mostly callees, to the first. A round ends before
/// one that reads another of it: going past that would fill more cores, but cost it changes, and so
/// precision.
llvm::SmallVector<SummaryEntry*, 1> Cycle::next_round() {
  replaced_.clear();
  llvm::SmallVector<SummaryEntry*, 1> round;
  auto next = stale_.lower_bound(sweep_);
  if (next == stale_.begin()) next = stale_.end();
  const std::size_t most = size() < least_parallel_size ? 1 : most_per_round;
  while (next != stale_.begin() && round.size() < most) {
    const Member& member = members_[*--next];
    if (llvm::any_of(round, [&](const SummaryEntry* other) { return member.callees.contains(other); })) break;
    sweep_ = *next;
    round.push_back(member.entry);
    next = stale_.erase(next);
  }
  return round;
}

}  // namespace jescape::analysis
