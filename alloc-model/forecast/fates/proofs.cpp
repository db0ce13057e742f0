#include "alloc-model/forecast/fates/proofs.h"

#include <llvm/ADT/SetVector.h>

#include "alloc-model/forecast/fates/site_fates.h"
#include "analysis/analysis.h"

namespace jescape::alloc_model {
namespace {

using analysis::Verdict;
using classfile::Method;

void settle(Allocation& allocation, Verdict verdict) {
  if (verdict == Verdict::NoEscape) allocation.fate = Fate::CouldBeOnStack;
}

/// Takes those out of `open` that are at a site of the forecast method itself.
void settle_own_sites(std::vector<Allocation*>& open, analysis::Analysis& analysis) {
  llvm::SetVector<const Method*> methods;
  for (const Allocation* allocation : open) {
    if (allocation->stack.size() == 1) methods.insert(allocation->stack.innermost().method);
  }
  llvm::DenseMap<std::pair<const Method*, std::uint32_t>, Verdict> verdicts;
  // They have been compiled, so their code is well formed.
  for (const analysis::MethodResult& result :
       llvm::cantFail(analysis.scan(methods.getArrayRef(), {}, analysis::Captors::Skip))) {
    for (const analysis::Site& site : result.sites)
      verdicts[{site.place.method, site.place.bci}] = site.verdict;
  }
  std::erase_if(open, [&](Allocation* allocation) {
    const Place made = allocation->stack.innermost();
    const auto found = verdicts.find({made.method, made.bci});
    if (allocation->stack.size() > 1 || found == verdicts.end()) return false;
    settle(*allocation, found->second);
    return true;
  });
}

void settle_along_stacks(llvm::ArrayRef<Allocation*> open, analysis::Analysis& analysis) {
  std::vector<analysis::Sighting> sightings(open.size());
  for (auto [allocation, sighting] : llvm::zip_equal(open, sightings)) {
    for (const Place place : allocation->stack.frames()) sighting.stack.push_back({place});
  }
  for (const auto [allocation, judged] :
       llvm::zip_equal(open, analysis.judge_stacks(sightings, analysis::Scrutiny::Summaries))) {
    if (judged) settle(*allocation, judged->verdict);
  }
}

}  // namespace

std::vector<Allocation*> awaiting_proof(llvm::MutableArrayRef<MethodForecast> forecasts) {
  std::vector<Allocation*> open;
  for (MethodForecast& forecast : forecasts) {
    for (Allocation& allocation : forecast.allocations) {
      if (forecasting::awaits_proof(forecasting::fate_of(allocation))) open.push_back(&allocation);
    }
  }
  return open;
}

void add_proofs(llvm::ArrayRef<Allocation*> awaiting, analysis::Analysis& analysis) {
  std::vector<Allocation*> open = awaiting;
  settle_own_sites(open, analysis);
  settle_along_stacks(open, analysis);
}

}  // namespace jescape::alloc_model
