#include "analysis/verdicts/second_look.h"

#include "analysis/environment.h"
#include "analysis/stacks/stack_verdicts.h"

namespace jescape::analysis {
namespace {

/// Each site costs at least what its whole method did.
constexpr std::uint64_t max_steps_in_open_world = 1000;
constexpr std::uint64_t max_steps_in_closed_world = 32000;
/// Generated code has hundreds in one method, which would cost it as many times over and proves none.
constexpr std::size_t max_sites_of_a_method = 64;
/// A call that is near the site is seen as well as it can be.
constexpr std::uint32_t min_path_length = 4;

bool may_be_summarys_fault(const Site& site, classfile::World world) {
  if (site.verdict == Verdict::NoEscape || site.trace->length < min_path_length) return false;
  const bool ends_at_call = site.reason == Reason::UnknownCallee || site.reason == Reason::ManyCallees;
  if (world == classfile::World::Closed) return ends_at_call || site.guess != Guess::None;
  // In the open world nearly all such calls in the input really are open, and the sites of calls are many.
  return site.kind != SiteKind::Call && (ends_at_call || site.guess == Guess::Merged) &&
         path_of(site).back().place.method->owner->origin != classfile::Origin::Input;
}

}  // namespace

void take_second_look(Environment& environment, SummaryTable& summaries,
                      llvm::MutableArrayRef<MethodVerdicts> methods) {
  const classfile::World world = environment.hierarchy.world();
  const std::uint64_t max_steps =
      world == classfile::World::Open ? max_steps_in_open_world : max_steps_in_closed_world;
  std::vector<Site*> sites;
  std::vector<Sighting> sightings;
  for (const MethodVerdicts& method : methods) {
    if (method.steps > max_steps) continue;
    const auto is_doubtful = [&](const Site& site) { return may_be_summarys_fault(site, world); };
    const auto doubtful =
        llvm::to_vector(llvm::make_pointer_range(llvm::make_filter_range(method.sites, is_doubtful)));
    if (doubtful.size() > max_sites_of_a_method) continue;
    for (Site* site : doubtful) {
      sites.push_back(site);
      sightings.push_back({{{site->place}}});
    }
  }
  const auto verdicts = judge_sightings(environment, summaries, sightings, Scrutiny::Brief);
  for (const auto [site, judged] : llvm::zip_equal(sites, verdicts)) {
    if (!judged || judged->verdict != Verdict::NoEscape) continue;
    site->verdict = Verdict::NoEscape;
    site->reason = Reason::None;
    site->extent = Extent::None;
    site->guess = Guess::None;
    site->branch = {};
    site->trace = nullptr;
  }
}

}  // namespace jescape::analysis
