// Where results and messages go.
//
// Invariants: no output replaces a file that the run reads (see support/input_files.h); a file is replaced
// whole or not at all, whether the writer fails, the disk is full or the user interrupts; and a write that
// failed is always an error.
#pragma once

#include <llvm/ADT/ArrayRef.h>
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

/// Makes the folders above `path`. A file that exists keeps its permissions, and a link its target. An empty
/// path and `-` are standard output.
llvm::Error write_file(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream&)> write);

/// Fails if one of the paths is an input, or two are one file. Each write checks its own path; a command with
/// several outputs checks them all first, so that it writes all or none.
llvm::Error check_outputs(llvm::ArrayRef<std::string> paths);

/// As `write_file`, where the user has asked for an input to be changed in place.
llvm::Error rewrite_input(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream&)> write);

/// Messages on standard error. They may have several lines.
void print_error(const llvm::Twine& message);
void print_warning(const llvm::Twine& message);
void print_warnings(llvm::ArrayRef<std::string> messages);
void print_note(const llvm::Twine& message);
void set_message_color(ColorChoice choice);

/// From now on, running out of memory or threads ends the process with a message and this status, and leaves
/// no file half-written.
void end_when_exhausted(int status);

/// Draws a bar on standard error if that is a terminal and the work takes long. The bar is erased when the
/// last copy of the result is destroyed.
Progress progress_bar(llvm::StringRef label);

}  // namespace jescape::cli
