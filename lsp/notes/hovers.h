// What `explain` says of a line, as Markdown.
#pragma once

#include "lsp/notes/compiled_texts.h"
#include "lsp/notes/line_facts.h"
#include "lsp/notes/notes.h"

namespace jescape::lsp {

std::vector<HoverPart> hover_of(const LineFacts& line, CompiledTexts& texts);

}  // namespace jescape::lsp
