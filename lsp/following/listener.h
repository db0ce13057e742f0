// What hears of a project's changes. It is called from any thread.
#pragma once

#include <optional>

#include "lsp/notes/notes.h"
#include "lsp/protocol/outgoing.h"

namespace jescape::lsp {

class Listener {
 public:
  virtual ~Listener() = default;

  /// With nothing, the earlier notes stay: there are no better ones yet.
  virtual void on_notes(const std::string& path, std::optional<FileNotes> notes) = 0;
  /// All of the project's.
  virtual void on_problems(const std::string& root, std::vector<Problem> problems) = 0;
  /// The same text may come again and again.
  virtual void on_message(MessageType type, const std::string& text) = 0;
};

}  // namespace jescape::lsp
