// Notes as the protocol's JSON, on the lines where they belong now.
#pragma once

#include <map>

#include "lsp/notes/notes.h"
#include "lsp/protocol/outgoing.h"
#include "lsp/text/placer.h"

namespace jescape::lsp {

enum class Hints : std::uint8_t { Off, Costs, All };

/// On the protocol's lines from `first` to `last`. The `data` of each is the URI of its document.
json::Array inlay_hints(const FileNotes& notes, Hints shown, std::uint32_t first, std::uint32_t last,
                        Placer& placer);

/// A Hover, or null.
json::Value hover_at(const FileNotes& notes, std::uint32_t line, Placer& placer);

json::Array code_lenses(const FileNotes& notes, Placer& placer);

using DiagnosticsByUri = std::map<std::string, json::Array>;
void add_diagnostics(llvm::ArrayRef<Problem> problems, Placer& placer, DiagnosticsByUri& all);

}  // namespace jescape::lsp
