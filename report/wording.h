// The words for sites, reasons, steps and hints, which every format shares.
//
// Invariant: results are plain UTF-8 that may hold anything a class file does; each format quotes them.
// Names of code stand in backticks. A phrase starts in lower case and has no full stop.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "analysis/results.h"
#include "report/terminal.h"
#include "source/labels.h"

namespace jescape::report {

using source::member_label;
using source::place_label;

/// `24 B`, `1.5 KiB`, `320 MiB`.
std::string format_bytes(double bytes);
/// `12%`, `<1%`.
std::string format_share(double part, double whole);

/// With its backticks: "`new Order`", "the `Runnable` lambda", "the `Itr` from `iterator()`".
std::string site_label(const analysis::Site& site);
/// `GlobalEscape[static-field]`, or `NoEscape`.
std::string verdict_label(analysis::Verdict verdict, analysis::Reason reason);
Style style_of(analysis::Verdict verdict);

/// What a reason means for any site: "stored in a static field".
llvm::StringRef reason_text(analysis::Reason reason);
/// "escapes only on the way to a throw", with the deciding branch where there is one; empty for NoEscape.
std::string extent_text(const analysis::Site& site);
/// "captured by `Cart.sum` (Cart.java:8)": the first few callers in which it is NoEscape; else empty.
std::string captured_text(const analysis::Site& site);

struct PathLine {
  analysis::Step step;
  /// "passed to `Audit.record` as `entry`".
  std::string text;
  /// The step moves an object that holds the site's, and not that itself.
  bool is_about_holder = false;
};

struct Explanation {
  /// What follows the site's label: "reaches `Audit.RECENT`", "does not escape".
  std::string outcome;
  /// Empty for NoEscape.
  std::vector<PathLine> path;
  /// What would stop the escape; may be empty.
  std::string hint;
};

/// "help: write a loop". One with no text is not shown.
struct Remark {
  llvm::StringRef label;
  std::string text;
};

enum class Frames : std::uint8_t {
  Folded,  ///< Steps inside libraries and the JDK are summed up on the call that enters them.
  All,
};

Explanation explain(const analysis::Site& site, Frames frames = Frames::Folded);

/// One node of the chain that keeps an object alive.
struct Holder {
  /// `ArrayList`, `static Audit.RECENT`, `return value`.
  std::string name;
  /// How it refers to the node before it: a field's name, `[ ]`, or empty.
  std::string edge;
};

/// The site's piece of the connection graph: the object, each holder in turn, and last the root through
/// which it escapes. The object alone for NoEscape.
std::vector<Holder> holders_of(const analysis::Site& site);

}  // namespace jescape::report
