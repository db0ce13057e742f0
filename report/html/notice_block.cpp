#include <llvm/ADT/STLExtras.h>

#include "report/html/blocks.h"
#include "report/wording.h"

namespace jescape::report {
namespace {

std::string filter_text(const driver::Selection& selection) {
  std::string words;
  for (const std::string& name : selection.packages) words += " --package " + name;
  for (const std::string& name : selection.classes) words += " --class " + name;
  for (const std::string& name : selection.methods) words += " --method " + name;
  return "It has only the sites and lines of `" + words.substr(1) + "`.";
}

/// Empty if all of the source is shown.
std::string source_text(const PageContent& content, llvm::ArrayRef<driver::SourceProblem> problems) {
  if (!content.has_sources) return "Pass `--source DIR` to see the code.";
  const auto* first = llvm::find_if(problems, [](const auto& problem) { return bool(problem); });
  if (first == problems.end()) return "";
  const std::size_t count = llvm::count_if(problems, [](const auto& problem) { return bool(problem); });
  return "`" + content.files[first - problems.begin()].path + "`: " + first->message + "." +
         (count > 1 ? " " + count_of(count - 1, "more file") + " cannot be shown either." : "");
}

}  // namespace

void write_notice_block(llvm::json::OStream& json, const PageContent& content,
                        llvm::ArrayRef<driver::SourceProblem> problems) {
  const auto notice = [&](const char* title, const std::string& text) {
    if (!text.empty()) json.value(llvm::json::Object{{"title", title}, {"text", text}});
  };
  json.array([&] {
    for (const std::string& warning : content.heap.warnings) notice("Warning", warning);
    if (!content.costs.is_measured())
      notice("No profile",
             "Nothing here was measured. Pass `--profile FILE` to rank the lines by their bytes.");
    if (!content.selection.empty()) {
      notice(
          "This report is filtered",
          filter_text(content.selection) +
              (content.costs.is_measured() ? " Shares, the flame graph and the heap are of the whole profile."
                                           : ""));
    }
    notice(content.has_sources ? "Source is missing" : "No source", source_text(content, problems));
    if (!content.findings.missing.empty()) {
      notice("Classes are missing", source::missing_text(content.findings.missing) +
                                        ". Supplying them with `--classpath` proves more.");
    }
  });
}

}  // namespace jescape::report
