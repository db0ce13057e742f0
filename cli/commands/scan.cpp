#include <llvm/ADT/StringExtras.h>

#include <set>

#include "cli/command.h"
#include "cli/output.h"
#include "cli/session.h"
#include "driver/file_findings.h"
#include "driver/ranking.h"
#include "report/sarif.h"
#include "report/scan/json.h"
#include "report/scan/text.h"
#include "support/error.h"

namespace jescape::cli {
namespace {

/// The values of an enumeration that an option lets through; with none named, all.
template <typename Enum>
class EnumFilter {
 public:
  EnumFilter(llvm::StringRef option, Enum first, Enum last)
      : option_(option), choices_(report::all_up_to(last)) {
    choices_.erase(choices_.begin(), llvm::find(choices_, first));
  }

  void declare(Options& options, llvm::StringRef placeholder, const std::string& help) {
    options.values(option_, placeholder, words_, help);
  }

  std::string names() const {
    return llvm::join(llvm::map_range(choices_, [](Enum each) { return name_of(each); }), ", ");
  }

  llvm::Error parse() {
    for (const std::string& list : words_) {
      for (const llvm::StringRef word : llvm::split(list, ',')) {
        const auto found =
            llvm::find_if(choices_, [&](Enum each) { return name_of(each).equals_insensitive(word.trim()); });
        if (found == choices_.end()) return make_error(option_ + ": `" + word + "` is not one of " + names());
        chosen_.insert(*found);
      }
    }
    return llvm::Error::success();
  }

  bool empty() const { return chosen_.empty(); }
  bool admits(Enum value) const { return chosen_.empty() || chosen_.contains(value); }

 private:
  llvm::StringRef option_;
  std::vector<Enum> choices_;
  std::vector<std::string> words_;
  std::set<Enum> chosen_;
};

class ScanCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.inputs();
    declare_selection(options, selection_);
    verdicts_.declare(options, "VERDICT", "Only " + verdicts_.names() + "; lists take commas");
    reasons_.declare(options, "CODE", "Only sites that escape for this reason, such as static-field");
    kinds_.declare(options, "KIND", "Only " + kinds_.names());
    fates_.declare(options, "FATE", "Only " + fates_.names() + ", the most urgent first");
    options.flag("--list", list_, "List the sites instead of the summary, as any filter does");
    options.number("--top", top_, "How many lines or sites the summary points at (default: 5)");
    options.hot();
    options.flag("--fates", with_fates_,
                 "Add each site's fate under C2 to JSON, and their counts to a large summary");
    options.flag("--paths", with_paths_, "In JSON, add each site's escape path");
    declare_caller_levels(options, caller_levels_);
    options.sources();
    options.jvm();
    options.formats({"text", "json", "sarif"});
    options.out();
  }

  llvm::Expected<ExitStatus> run(const Settings& settings) override {
    if (llvm::Error error = parse_filters()) return error;
    auto session = open_session(settings);
    if (!session) return session.takeError();
    auto selected = selection_.apply(*session);
    if (!selected) return selected.takeError();
    const bool is_text = settings.format == "text";
    const bool is_list = list_ || filters_sites() || !selection_.empty();
    driver::Wanted wanted{.fates = driver::Fates::All, .caller_levels = caller_levels_};
    if (is_text && !is_list)
      wanted.fates = with_fates_ ? driver::Fates::OfNoEscape : driver::Fates::OfFewNoEscape;
    if (!is_text && !with_fates_ && fates_.empty()) wanted.fates = driver::Fates::None;
    auto findings = driver::collect_findings(*session, *selected, wanted);
    if (!findings) return findings.takeError();
    if (is_text) driver::sort_by_file_and_line(*findings);
    if (filters_sites()) filter(*findings);

    auto hot =
        (is_text ? !is_list : settings.format == "json") ? driver::hot_costs(*session) : driver::HotCosts();
    if (!hot) return hot.takeError();
    // One more than are shown tells whether there are more.
    const auto avoidable = is_text && !is_list && !hot->lines
                               ? driver::avoidable_sites(*session, *findings, std::size_t{top_} + 1)
                               : std::vector<driver::Finding>();

    llvm::Error error = write_output(settings, [&](report::Terminal& out) {
      if (settings.format == "sarif") {
        report::write_sites_sarif(out.stream(), sites_for_sarif(*findings), settings.closed_world,
                                  session->sources());
      } else if (!is_text) {
        report::write_scan_json(
            out.stream(), *findings, with_paths_ ? std::optional(report::Frames::All) : std::nullopt,
            hot->lines ? std::optional(report::ranking_of(*hot->lines, top_)) : std::nullopt);
      } else if (is_list) {
        report::write_scan_list(out, *findings, session->sources());
      } else {
        report::write_scan_summary(out, *findings, {hot->lines, avoidable, top_}, session->sources());
      }
    });
    if (error) return error;
    print_warnings(hot->warnings);
    print_warnings(session->warnings());
    return ExitStatus::Done;
  }

 private:
  llvm::Error parse_filters() {
    return llvm::joinErrors(llvm::joinErrors(verdicts_.parse(), reasons_.parse()),
                            llvm::joinErrors(kinds_.parse(), fates_.parse()));
  }

  bool filters_sites() const {
    return !(verdicts_.empty() && reasons_.empty() && kinds_.empty() && fates_.empty());
  }

  /// Code scanning makes an alert of each result, so NoEscape is left out unless it is asked for.
  std::vector<const analysis::Site*> sites_for_sarif(const driver::Findings& findings) const {
    std::vector<const analysis::Site*> sites;
    for (const driver::Finding& finding : findings.sites) {
      if (filters_sites() || finding.site->verdict != analysis::Verdict::NoEscape)
        sites.push_back(finding.site);
    }
    return sites;
  }

  void filter(driver::Findings& findings) const {
    findings.locks.clear();
    llvm::erase_if(findings.sites, [&](const driver::Finding& finding) {
      const analysis::Site& site = *finding.site;
      return !verdicts_.admits(site.verdict) || !reasons_.admits(site.reason) || !kinds_.admits(site.kind) ||
             (finding.fate && !fates_.admits(finding.fate->fate));
    });
    if (!fates_.empty()) driver::sort_by_urgency(findings.sites);
  }

  Selection selection_;
  EnumFilter<analysis::Verdict> verdicts_{"--verdict", analysis::Verdict::NoEscape,
                                          analysis::Verdict::GlobalEscape};
  EnumFilter<analysis::Reason> reasons_{"--reason", analysis::Reason::Returned, analysis::Reason::Budget};
  EnumFilter<analysis::SiteKind> kinds_{"--kind", analysis::SiteKind::New, analysis::SiteKind::Call};
  EnumFilter<alloc_model::Fate> fates_{"--fate", alloc_model::Fate::NotReached, alloc_model::Fate::Heap};
  bool list_ = false;
  bool with_fates_ = false;
  bool with_paths_ = false;
  unsigned top_ = 5;
  unsigned caller_levels_ = driver::by_size_of_input;
};

const Registration<ScanCommand> registration({
    .name = "scan",
    .summary = "Give each allocation site a verdict, and find the elidable locks",
    .examples = "  jescape scan app.jar --classpath 'lib/*'\n"
                "  jescape scan app.jar --hot 'com.acme.Checkout#total' --top 10\n"
                "  jescape scan app.jar --fate could-be-on-stack\n"
                "  jescape scan app.jar --package com.acme --verdict GlobalEscape --source src/main/java\n"
                "  jescape scan app.jar --format json --out sites.json",
});

}  // namespace
}  // namespace jescape::cli
