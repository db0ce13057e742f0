#include "lsp/notes/hovers.h"

#include <fmt/core.h>

#include "report/finding_wording.h"
#include "report/lines/wording.h"
#include "report/markdown.h"

namespace jescape::lsp {
namespace {

using report::sentence;

constexpr std::size_t listed_parts = 5, listed_sites = 6;

class HoverWriter {
 public:
  explicit HoverWriter(CompiledTexts& texts) : texts_(texts) {}

  std::vector<HoverPart> write(const LineFacts& line) && {
    if (line.has_telling_cost()) write_cost(*line.cost, *line.costs);
    for (const driver::Finding& site : llvm::ArrayRef(line.sites).take_front(listed_sites)) write_site(site);
    if (line.sites.size() > listed_sites) {
      start_section();
      add("and " + count_of(line.sites.size() - listed_sites, "more site") +
          "; `jescape explain` lists them\n");
    }
    for (const auto& [lock, count] : driver::count_alike(line.locks)) {
      start_section();
      add(sentence(report::lock_text(lock)) + "\n");
    }
    return std::move(parts_);
  }

 private:
  void add(const std::string& markdown) {
    if (parts_.empty() || !parts_.back().unlinked.empty()) parts_.emplace_back();
    parts_.back().markdown += markdown;
  }

  void start_section() {
    if (!parts_.empty()) add("\n---\n\n");
  }

  void write_remarks(llvm::ArrayRef<report::Remark> remarks) {
    for (const auto& [label, text] : remarks) {
      if (!text.empty()) add(fmt::format("\n*{}:* {}\n", label.str(), sentence(text)));
    }
  }

  void write_cost(const driver::LineCost& cost, const driver::LineCosts& costs) {
    add("**This line**, " + sentence(report::headline_of(cost, costs)) + "\n\n");
    for (const driver::LinePart& part : llvm::ArrayRef(cost.parts).take_front(listed_parts)) {
      add("- " + sentence(report::part_label(part) + ", " + report::bytes_or_doubt(part.amount)));
      add(part.objects.empty() ? "\n" : "; " + sentence(report::objects_text(part.objects.front())) + "\n");
    }
    if (cost.parts.size() > listed_parts)
      add("- and " + count_of(cost.parts.size() - listed_parts, "more call") + "\n");
    write_remarks(report::remarks_on(cost, costs.basis()));
  }

  void write_site(const driver::Finding& finding) {
    const report::Story story = report::story_of(finding);
    start_section();
    add("**" + report::code_span(report::verdict_span(*finding.site).text) + "** " +
        sentence(story.headline) + "\n\n");
    for (const auto& [index, step] : llvm::enumerate(story.path)) {
      add(fmt::format("{}. ", index + 1));
      parts_.back().link = texts_.spot_of(step.step.place);
      parts_.back().unlinked = report::code_span(report::place_label(step.step.place));
      add(" " + sentence(step.text) + "\n");
    }
    write_remarks(story.remarks);
  }

  CompiledTexts& texts_;
  std::vector<HoverPart> parts_;
};

}  // namespace

std::vector<HoverPart> hover_of(const LineFacts& line, CompiledTexts& texts) {
  return HoverWriter(texts).write(line);
}

}  // namespace jescape::lsp
