#include "lsp/requests.h"

#include <llvm/ADT/StringSwitch.h>

#include "lsp/protocol/params.h"

namespace jescape::lsp {

void Requests::take(const json::Value& id, llvm::StringRef method, const json::Value& params) {
  /// Where its parameters have the document, and the first and the last position.
  struct Form {
    Kind kind;
    llvm::StringRef uri, first = "", last = "";
  };
  const std::optional<Form> form =
      llvm::StringSwitch<std::optional<Form>>(method)
          .Case("textDocument/inlayHint", Form{Kind::Hints, "textDocument.uri", "range.start", "range.end"})
          .Case("inlayHint/resolve", Form{Kind::HintTooltip, "data", "position", "position"})
          .Case("textDocument/hover", Form{Kind::Hover, "textDocument.uri", "position", "position"})
          .Case("textDocument/codeLens", Form{Kind::Lenses, "textDocument.uri"})
          .Default(std::nullopt);
  if (!form) return send_error(id, ErrorCode::MethodNotFound, "`" + method.str() + "` is not served");

  const std::optional<llvm::StringRef> uri = field(params, form->uri).getAsString();
  if (!uri) return send_error(id, ErrorCode::InvalidParams, "`" + form->uri.str() + "` must be a string");
  for (const llvm::StringRef position : {form->first, form->last}) {
    if (!position.empty() && !line_at(params, position))
      return send_error(id, ErrorCode::InvalidParams, "`" + position.str() + "` must be a position");
  }
  waiting_.push_back({id, form->kind, uri->str(), line_at(params, form->first).value_or(0),
                      line_at(params, form->last).value_or(0), params});
  answer_waiting();
}

void Requests::answer_waiting() {
  std::erase_if(waiting_, [&](const Request& request) {
    static const FileNotes none;
    Document* document = workspace_.find(request.uri);
    if (document && !document->notes) return false;
    if (document) document->is_shown = true;
    send_result(request.id, answer(request, document ? *document->notes : none));
    return true;
  });
}

json::Value Requests::answer(const Request& request, const FileNotes& notes) const {
  Placer placer = workspace_.placer();
  switch (request.kind) {
    case Kind::Hints:
      return inlay_hints(notes, preferences_.hints, request.first_line, request.last_line, placer);
    case Kind::Hover: return hover_at(notes, request.first_line, placer);
    case Kind::Lenses: return preferences_.lenses ? code_lenses(notes, placer) : json::Array();
    case Kind::HintTooltip: break;
  }
  json::Object hint = *request.params.getAsObject();
  if (const json::Value hover = hover_at(notes, request.first_line, placer); hover.getAsObject())
    hint["tooltip"] = field(hover, "contents");
  return hint;
}

void Requests::cancel(const json::Value& id) {
  const auto found = std::ranges::find(waiting_, id, &Request::id);
  if (found == waiting_.end()) return;
  send_error(id, ErrorCode::RequestCancelled, "the request was cancelled");
  waiting_.erase(found);
}

void Requests::cancel_all() {
  while (!waiting_.empty()) cancel(waiting_.front().id);
}

}  // namespace jescape::lsp
