// The few words at the end of a line.
#pragma once

#include <string>

#include "lsp/notes/line_facts.h"

namespace jescape::lsp {

/// "heap 24 B [static-field]", "heap ~520 B/call [format]", "heap 2.0 GiB (41%)"; empty if it costs nothing.
std::string cost_hint(const LineFacts& line);

/// "NoEscape: scalar replaced 16 B" for each site, then the line's cost where those do not tell it.
std::string verdict_hint(const LineFacts& line);

}  // namespace jescape::lsp
