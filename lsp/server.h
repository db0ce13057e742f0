// The language server.
//
// Invariants: each request gets one answer; no message ends the server but `exit`; and only a request about a
// file whose first analysis is running waits, while others go on.
#pragma once

#include "lsp/following/project.h"

namespace jescape::lsp {

/// Speaks the protocol on standard input and output, and ends the process: with 0 after `shutdown`, else 1.
[[noreturn]] void serve(Options options);

}  // namespace jescape::lsp
