#include "driver/findings.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include "driver/repetition.h"
#include "support/system/paths.h"

namespace jescape::driver {
namespace {

using analysis::MethodResult;

/// As far as the analysis follows an object.
constexpr unsigned all_levels = 4;
/// The fates of so many sites take no time that a user would notice.
constexpr std::size_t few_sites = 300;

/// Four levels of callers can be most of a large program, and the point of a selection is to spare that.
unsigned caller_levels(Session& session, const Selected& selected, unsigned asked) {
  constexpr std::size_t small_input = 300;
  if (selected.is_everything) return all_levels;
  if (asked != by_size_of_input) return std::min(asked, all_levels);
  return session.program().input_names().size() <= small_input ? all_levels : 1;
}

std::string title_of(llvm::ArrayRef<std::string> inputs) {
  std::vector<std::string> names;
  for (const std::string& input : inputs)
    names.push_back(llvm::json::fixUTF8(llvm::sys::path::filename(absolute_path(input))));
  const std::string& first = *std::ranges::min_element(names);
  return names.size() == 1 ? first : first + " and " + std::to_string(names.size() - 1) + " more";
}

std::vector<const classfile::Method*> possible_captors(analysis::Analysis& analysis,
                                                       llvm::ArrayRef<MethodResult> results,
                                                       unsigned levels) {
  std::vector<const classfile::Method*> giving;
  bool only_throws = true;
  for (const MethodResult& result : results) {
    for (const analysis::Site& site : result.sites) {
      if (site.verdict != analysis::Verdict::ArgEscape) continue;
      if (giving.empty() || giving.back() != result.method) giving.push_back(result.method);
      only_throws &= site.reason == analysis::Reason::Thrown;
    }
  }
  std::vector<const classfile::Method*> callers = analysis.callers_of(giving, levels);
  // A caller that catches nothing passes an exception on.
  if (only_throws && levels == 1)
    std::erase_if(callers, [](const classfile::Method* caller) { return caller->exception_table.empty(); });
  return callers;
}

/// Scans the callers too where that can show who captures an object, and drops their results.
llvm::Expected<std::vector<MethodResult>> scan_selected(Session& session, const Selected& selected,
                                                        unsigned levels) {
  auto results = session.scan(selected.methods);
  if (!results || selected.is_everything || levels == 0) return results;
  std::vector<const classfile::Method*> methods = selected.methods;
  llvm::DenseSet<const classfile::Method*> listed(methods.begin(), methods.end());
  for (const classfile::Method* caller : possible_captors(session.analysis(), *results, levels)) {
    if (listed.insert(caller).second) methods.push_back(caller);
  }
  if (methods.size() == selected.methods.size()) return results;
  auto wider = session.scan(methods);
  if (wider) wider->resize(selected.methods.size());
  return wider;
}

bool is_asked_for(const analysis::Site& site, Fates fates) {
  return fates == Fates::All || (fates == Fates::OfNoEscape && site.verdict == analysis::Verdict::NoEscape);
}

Fates fates_to_find(llvm::ArrayRef<MethodResult> results, Fates wanted) {
  if (wanted != Fates::OfFewNoEscape) return wanted;
  std::size_t count = 0;
  for (const MethodResult& result : results)
    count += std::ranges::count(result.sites, analysis::Verdict::NoEscape, &analysis::Site::verdict);
  return count <= few_sites ? Fates::OfNoEscape : wanted;
}

/// Those with nothing that is asked for are left empty.
std::vector<MethodResult> to_forecast(std::vector<MethodResult> results, Fates fates) {
  if (fates == Fates::All) return results;
  for (MethodResult& result : results) {
    result.locks = {};
    if (llvm::none_of(result.sites, [&](const analysis::Site& site) { return is_asked_for(site, fates); }))
      result.sites = {};
  }
  return results;
}

void list_findings(llvm::ArrayRef<MethodResult> results, Fates fates, alloc_model::Layout& layout,
                   const CallRates& rates, Findings& findings) {
  std::vector<std::size_t> first_site = {0};
  for (const auto& [index, result] : llvm::enumerate(results)) {
    first_site.push_back(first_site.back() + result.sites.size());
    for (const auto& [position, lock] : llvm::enumerate(result.locks)) {
      findings.locks.push_back({&lock, std::nullopt});
      if (fates == Fates::All) findings.locks.back().elided = findings.fates[index].locks_elided[position];
    }
  }
  findings.sites.resize(first_site.back());
  parallel_for(results.size(), [&](std::size_t index) {
    for (const auto& [position, site] : llvm::enumerate(results[index].sites)) {
      const auto* fate = is_asked_for(site, fates) ? &findings.fates[index].sites[position] : nullptr;
      findings.sites[first_site[index] + position] = {&site, fate, layout.bytes_of(site),
                                                      rates.of(*site.place.method)};
    }
  });
}

}  // namespace

llvm::Expected<Findings> collect_findings(Session& session, const Selected& selected, Wanted wanted) {
  auto rules = session.c2_rules();
  if (!rules) return rules.takeError();
  const unsigned levels = caller_levels(session, selected, wanted.caller_levels);
  auto results = scan_selected(session, selected, levels);
  if (!results) return results.takeError();
  if (selected.is_everything && wanted.fates != Fates::None) session.analysis().forget_summaries();
  wanted.fates = fates_to_find(*results, wanted.fates);

  Findings findings;
  findings.title = title_of(session.settings().inputs);
  findings.world = session.world();
  findings.jdk_version = session.program().jdk().version;
  findings.has_all_captors = levels == all_levels;
  findings.classes = selected.classes;
  CallRates rates;
  if (wanted.fates != Fates::None) {
    findings.fates = session.fates_of(to_forecast(*results, wanted.fates), *rules);
    rates = CallRates(selected.methods, session.functions());
  }
  alloc_model::Layout layout(rules->layout);
  list_findings(*results, wanted.fates, layout, rates, findings);
  findings.results = std::move(*results);
  findings.missing = session.program().missing_classes();
  return findings;
}

void add_fates(Session& session, Findings& findings, llvm::ArrayRef<Finding*> sites) {
  llvm::DenseMap<const classfile::Method*, llvm::SmallVector<Finding*, 1>> by_method;
  for (Finding* finding : sites)
    if (!finding->fate) by_method[finding->site->place.method].push_back(finding);
  alloc_model::Forecaster& forecaster = session.forecaster(llvm::cantFail(session.c2_rules()));
  parallel_for(findings.results.size(), [&](std::size_t index) {
    const MethodResult& result = findings.results[index];
    const auto asked = by_method.find(result.method);
    if (asked == by_method.end()) return;
    alloc_model::MethodFates& fates = findings.fates[index];
    if (fates.sites.empty()) fates = forecaster.fates_of(result);
    for (Finding* finding : asked->second) finding->fate = &fates.sites[finding->site - result.sites.data()];
  });
}

}  // namespace jescape::driver
