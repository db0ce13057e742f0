// An object that was seen being made, and what becomes of it.
#pragma once

#include "analysis/results.h"

namespace jescape::analysis {

struct StackFrame {
  Place place;
  /// The class of one lambda, which has no frame of its own, lies between this frame and its caller's.
  bool is_called_by_lambda = false;

  bool operator==(const StackFrame&) const = default;
};

struct Sighting {
  /// Innermost first. The first frame is at the allocation, or at a call that allocates with no frame.
  std::vector<StackFrame> stack;
  /// The object's class. Null stands for that of the first instruction's result.
  const classfile::Class* type = nullptr;
};

enum class Scrutiny : std::uint8_t {
  /// Callees count by their summaries, as in a scan.
  Summaries,
  /// As Close, but it soon gives up.
  Brief,
  /// The code of the callees that handle the object is read too. It proves more, and is slower.
  Close,
};

struct StackVerdict {
  /// NoEscape: the object is dead when `frame` ends. Else `frame` is the outermost that it is known to reach.
  Verdict verdict = Verdict::GlobalEscape;
  Reason reason = Reason::None;
  std::size_t frame = 0;
};

}  // namespace jescape::analysis
