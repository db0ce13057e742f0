// The words for findings, which scan, explain, annotate and report share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/file_findings.h"
#include "report/wording.h"

namespace jescape::report {

using driver::FileFindings;
using driver::Finding;
using driver::Findings;
using driver::LockFinding;

/// The values of an enumeration that starts at 0.
template <typename Enum>
std::vector<Enum> all_up_to(Enum last) {
  std::vector<Enum> values;
  for (int value = 0; value <= static_cast<int>(last); ++value) values.push_back(static_cast<Enum>(value));
  return values;
}

/// `open` or `closed`.
llvm::StringRef name_of(classfile::World world);
/// "open world, JDK 17.0.15".
std::string assumptions_text(const Findings& findings);

/// "`new Order` (24 B)".
std::string object_text(const Finding& finding);
/// Why C2 keeps the object, where its escape is not the whole answer; else empty.
std::string obstacle_text(const Finding& finding);
/// "`new Order` (24 B) in a loop in `Checkout.total`".
std::string subject_text(const Finding& finding);
/// "could be on the stack: the array's length is not a constant".
std::string fate_with_cause(const Finding& finding);
/// What would take the object off the heap; may be empty.
std::string help_text(const Finding& finding, const Explanation& explanation);

/// All that there is to say of a site, after its verdict.
struct Story {
  std::string headline;
  /// Never empty.
  std::vector<PathLine> path;
  std::vector<Remark> remarks;
};
Story story_of(const Finding& finding, Frames frames = Frames::Folded);

/// "lock (elidable; C2 elides it)".
std::string lock_text(const LockFinding& finding);
Span verdict_span(const analysis::Site& site);

}  // namespace jescape::report
