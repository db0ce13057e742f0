// All that the editor is shown.
//
// Invariant: it is plain text that outlives its session, and each line is one of a text that the classes were
// found to be compiled from.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "lsp/text/saved_texts.h"

namespace jescape::lsp {

/// Markdown, and then a link to the spot as far as that can be followed.
struct HoverPart {
  std::string markdown;
  Spot link = {};
  /// What stands for the link where it cannot.
  std::string unlinked = {};
};

struct LineNotes {
  /// Empty if the line costs nothing.
  std::string cost_hint;
  std::string verdict_hint;
  std::vector<HoverPart> hover;
};

struct Lens {
  std::uint32_t line = 0;
  std::string title;
};

struct FileNotes {
  /// Null if the file has no classes, or is not what they were compiled from.
  SharedText file;
  /// It has classes, and they are of another text.
  bool needs_build = false;
  std::map<std::uint32_t, LineNotes> lines;
  /// By line.
  std::vector<Lens> lenses;
};

/// A finding that fails the gate.
struct Problem {
  struct Step {
    Spot spot;
    std::string text;
  };

  Spot spot;
  bool is_promise = false;
  /// `promise`, `escapes`.
  std::string code;
  std::string message;
  std::vector<Step> path;
};

}  // namespace jescape::lsp
