// Where results and messages go.
//
// Invariant: a file is replaced whole or not at all, whether the writer fails, the disk is full or the
// user interrupts; and a write that failed is always an error.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/Twine.h>
#include <llvm/Support/Error.h>

#include "cli/settings.h"
#include "report/terminal.h"
#include "support/parallel.h"

namespace jescape::cli {

/// Writes a command's result to `settings.out`, or else to standard output. Formats that do their own
/// quoting write to `Terminal::stream()`.
llvm::Error write_output(const Settings& settings, llvm::function_ref<void(report::Terminal&)> write);

/// Makes the folders above `path`. A file that exists keeps its permissions, and a link its target.
llvm::Error write_file(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream&)> write);

/// Messages on standard error. They may have several lines.
void print_error(const llvm::Twine& message);
void print_warning(const llvm::Twine& message);
void print_note(const llvm::Twine& message);
void set_message_color(ColorChoice choice);

/// Draws a bar on standard error if that is a terminal and the work takes long. The bar is erased when the
/// last copy of the result is destroyed.
Progress progress_bar(llvm::StringRef label);

}  // namespace jescape::cli
