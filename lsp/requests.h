// The requests about a document: hints, hovers and lenses.
#pragma once

#include <vector>

#include "lsp/workspace.h"

namespace jescape::lsp {

struct Preferences {
  Hints hints = Hints::Costs;
  bool lenses = true;
};

class Requests {
 public:
  explicit Requests(Workspace& workspace) : workspace_(workspace) {}

  Preferences& preferences() { return preferences_; }

  /// Answers it now, or once its document has notes.
  void take(const json::Value& id, llvm::StringRef method, const json::Value& params);
  /// Those that need wait no longer.
  void answer_waiting();
  /// Nothing happens if it has been answered.
  void cancel(const json::Value& id);
  void cancel_all();

 private:
  enum class Kind : std::uint8_t { Hints, HintTooltip, Hover, Lenses };
  struct Request {
    json::Value id;
    Kind kind;
    std::string uri;
    std::uint32_t first_line;
    std::uint32_t last_line;
    json::Value params;
  };

  json::Value answer(const Request& request, const FileNotes& notes) const;

  Workspace& workspace_;
  Preferences preferences_;
  std::vector<Request> waiting_;
};

}  // namespace jescape::lsp
