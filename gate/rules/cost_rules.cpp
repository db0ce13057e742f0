#include "gate/rules/cost_rules.h"

#include <cmath>

#include "alloc-model/forecast/costs/cost_graph.h"
#include "ir/functions.h"

namespace jescape::gate {
namespace {

using alloc_model::Allocates;
using alloc_model::Certainty;

const alloc_model::Cost* surest_cost(const MethodRecord& method) {
  const auto surest = std::ranges::min_element(method.costs, {}, &CostRecord::certainty);
  if (surest == method.costs.end() || surest->live.empty()) return nullptr;
  return *std::ranges::min_element(surest->live, {},
                                   [](const auto* cost) { return cost->example.certainty(); });
}

Certainty certainty_in(const Snapshot& snapshot, const MethodRecord& method) {
  if (snapshot.has_costs) return method.certainty();
  return method.allocates == Allocates::Yes  ? Certainty::Known
         : method.allocates == Allocates::No ? Certainty::Guarded
                                             : Certainty::Likely;
}

const char* doubt_about(const Gain& gain) {
  switch (gain.certainty) {
    case Certainty::Estimated: return "it rests only on the estimate of a callee's machine code";
    case Certainty::Guarded:
      return "it lies behind a test of long-lived state, which a steady state is taken to avoid";
    default: return "the forecast reached one of its limits there";
  }
}

}  // namespace

CostRules::CostRules(const Snapshot& base, const Snapshot& head, const Matching& matching,
                     llvm::ArrayRef<const MethodRecord*> hot_entries)
    : base_(base),
      head_(head),
      matching_(matching),
      changes_(base, head, matching),
      hot_paths_(find_hot_paths(head, changes_, hot_entries)) {}

bool CostRules::starts_to_allocate(const Subject& subject) const {
  const MethodRecord &base = *subject.base, &head = subject.method;
  if (head.is_initializer()) return false;
  if (!head_.has_costs) return base.allocates == Allocates::No && head.allocates == Allocates::Yes;
  const CostChange& change = changes_.of(head);
  if (!change.grew() || !change.is_sure || head.certainty() != Certainty::Known) return false;
  // What the base may never have come to does not excuse an allocation in every call.
  const Certainty before = certainty_in(base_, base);
  return before > Certainty::Likely || (before == Certainty::Likely && change.is_in_every_call);
}

Bytes CostRules::bytes_of(const MethodRecord& method) const {
  const MethodRecord& base = *matching_.base_of(method);
  const CostChange& change = changes_.of(method);
  if (base.bytes_per_call && method.bytes_per_call && base.bytes_per_call != method.bytes_per_call) {
    return {base.bytes_per_call, method.bytes_per_call,
            static_cast<std::int64_t>(*method.bytes_per_call - *base.bytes_per_call)};
  }
  Bytes bytes{.before = {}, .after = {}, .added = std::llround(change.total), .is_estimate = true};
  if (change.grew()) bytes.added = std::max<std::int64_t>(*bytes.added, 1);
  const std::optional<double> before =
      base.bytes_per_call ? *base.bytes_per_call : changes_.bytes_in_base(base);
  if (!before) return bytes;
  bytes.before = std::llround(*before);
  bytes.after = std::max<std::int64_t>(std::llround(*before) + *bytes.added, 0);
  return bytes;
}

HotEntry CostRules::entry_of(const HotPath& path) const {
  return {path.owner, path.entry, path.calls, bytes_of(*path.entry)};
}

std::optional<HotEntry> CostRules::hot_entry_among(const MethodRecord& method,
                                                   llvm::ArrayRef<const MethodRecord*> entries) const {
  const auto paths = find_hot_paths(head_, changes_, entries);
  return paths.contains(&method) ? std::optional(entry_of(paths.at(&method))) : std::nullopt;
}

Finding CostRules::about(const Subject& subject, ChangeKind change, const alloc_model::Cost* cost) const {
  Finding finding = subject.finding(change, cost ? &cost->example : nullptr);
  finding.bytes = bytes_of(subject.method);
  finding.is_in_loop =
      cost && head_.live->of(*subject.method.live)->blocks[cost->instruction->block].loop_depth > 0;
  return finding;
}

void CostRules::add_gain(const Subject& subject, const HotPath* hot, MethodFindings& found) {
  const CostChange& change = changes_.of(subject.method);
  const bool starts = starts_to_allocate(subject);
  if (!change.grew_by_itself()) {
    if (starts)
      found.worse.emplace_back(about(subject, ChangeKind::Allocates, surest_cost(subject.method)))
          .is_inherited = true;
    return;
  }
  const PlacedGain& gain = hot ? *hot->gain : change.gains.front();
  // A new field makes every `new` of its class cost more, which is news once.
  const bool is_edited = subject.base->body != subject.method.body;
  if (!hot && gain.only_grew && !is_edited && !grown_.insert(gain.record->name).second) return;
  if (!hot && subject.method.name == "<clinit>") return;
  const bool had_none =
      certainty_in(base_, *subject.base) == Certainty::Guarded && !subject.method.is_initializer();
  Finding& finding = found.worse.emplace_back(
      about(subject, starts || had_none ? ChangeKind::Allocates : ChangeKind::AllocatesMore, gain.cost));
  if (gain.record->kind == CostRecord::Kind::New && finding.type.empty()) finding.type = gain.record->name;
  if (hot) finding.hot = entry_of(*hot);
  if (finding.change != ChangeKind::Allocates) return;
  finding.is_minor = !starts || changes_.is_absorbed(subject.method);
  if (finding.is_minor && !hot)
    finding.note =
        starts ? "none of its callers costs more" : "only a run can tell whether a steady state comes there";
}

void CostRules::add_doubt(const Subject& subject, MethodFindings& found) const {
  const CostChange& change = changes_.of(subject.method);
  if ((change.doubtful.empty() && !change.traded) || subject.method.is_initializer()) return;
  const PlacedGain& gain = change.traded ? *change.traded : change.doubtful.front();
  Finding finding = about(subject, ChangeKind::AllocatesMore, gain.cost);
  finding.bytes = {.before = {}, .after = {}, .added = std::llround(gain.bytes), .is_estimate = true};
  finding.note = change.traded
                     ? "it takes the place of other allocations, and only a run can tell which cost more"
                     : doubt_about(gain);
  finding.is_doubtful = true;
  found.undecided.push_back(std::move(finding));
}

void CostRules::add_improvement(const Subject& subject, MethodFindings& found) const {
  const MethodRecord &base = *subject.base, &head = subject.method;
  const CostChange& change = changes_.of(head);
  if (head.is_initializer() || head.is_outline) return;
  const bool stopped =
      base_.has_costs && head_.has_costs
          ? change.total < 0 && base.certainty() == Certainty::Known && head.certainty() == Certainty::Guarded
          : base.allocates == Allocates::Yes && head.allocates == Allocates::No;
  if (stopped || (change.own < 0 && change.total < 0 && base.body != head.body))
    found.better.push_back(
        about(subject, stopped ? ChangeKind::Allocates : ChangeKind::AllocatesMore, nullptr));
}

void CostRules::add_findings(const Subject& subject, bool is_gated, MethodFindings& found) {
  const auto hot = hot_paths_.find(&subject.method);
  if (!is_gated && hot == hot_paths_.end()) return;
  const std::size_t before = found.worse.size();
  add_gain(subject, hot == hot_paths_.end() ? nullptr : &hot->second, found);
  if (found.worse.size() == before) add_doubt(subject, found);
  add_improvement(subject, found);
}

}  // namespace jescape::gate
