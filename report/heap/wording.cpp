#include "report/heap/wording.h"

#include <fmt/format.h>

#include <cmath>

#include "report/forecast/wording.h"
#include "report/wording.h"

namespace jescape::report {
namespace {

using alloc_model::CodeLine;
using alloc_model::Finding;

std::string without_package(llvm::StringRef name) { return name.substr(name.rfind('.') + 1).str(); }

}  // namespace

std::string format_ms(double ms) {
  if (std::abs(ms) < 0.005) return "0 ms";
  if (std::abs(ms) >= 1000) return fmt::format("{:.1f} s", ms / 1000);
  return fmt::format("{:.{}f} ms", ms, std::abs(ms) >= 10 ? 0 : 2);
}

std::string method_label(const CodeLine& line) {
  const std::string owner = without_package(line.class_name);
  return line.method == "<init>" ? "new " + owner : owner + "." + line.method;
}

std::string line_label(const CodeLine& line) {
  if (line.class_name.empty()) return {};
  return line.file.empty() || line.line == 0 ? method_label(line)
                                             : line.file + ":" + std::to_string(line.line);
}

std::string site_label(const alloc_model::SiteBytes& site) {
  if (site.finding == Finding::Declared) return site.type;
  if (site.type.empty()) return site.finding == Finding::UnsampledArrays ? "arrays" : "objects";
  std::string label = "`" + without_package(site.type) + "`";
  bool is_in_callee =
      site.allocation.class_name != site.site.class_name || site.allocation.method != site.site.method;
  return is_in_callee ? label + " from `" + method_label(site.allocation) + "`" : label;
}

std::string cause_text(const alloc_model::SiteBytes& site) {
  std::string frame = site.frame ? "`" + member_label(*site.frame) + "`" : "";
  switch (site.finding) {
    case Finding::Replaced: return "C2 replaces it with scalars";
    case Finding::Obstructed: return "dies in " + frame + ", but " + cause_text(site.obstacle);
    case Finding::SeenDespiteC2: return "dies in " + frame + "; C2 should remove it once that is compiled";
    case Finding::OutlivesCalls: return "may live as long as " + frame + ", which runs once";
    case Finding::Escapes: return reason_text(site.reason).str() + ", in " + frame;
    case Finding::NoSite: return "matches no site of the program";
    case Finding::UnsampledArrays: return "allocated outside a TLAB, and JFR gave them no stack";
    case Finding::NotSampled: return "the recording has no allocation events";
    case Finding::Declared: return "as the workload says";
    case Finding::Forecast: return cause_text(site.obstacle);
  }
  return {};
}

llvm::StringRef cause_code(const alloc_model::SiteBytes& site) {
  switch (site.finding) {
    case Finding::Replaced: return "scalar-replaced";
    case Finding::Forecast:
    case Finding::Obstructed: return name_of(site.obstacle.obstacle);
    case Finding::SeenDespiteC2: return "not-compiled";
    case Finding::OutlivesCalls: return "long-lived-frame";
    case Finding::Escapes: return name_of(site.reason);
    case Finding::NoSite: return "no-site";
    case Finding::UnsampledArrays: return "unsampled-arrays";
    case Finding::NotSampled: return "not-sampled";
    case Finding::Declared: return "declared";
  }
  return {};
}

}  // namespace jescape::report
