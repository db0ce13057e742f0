// Writing to files, devices and the standard streams.
//
// Invariant: a file is replaced whole or not at all, whether the disk is full or the user interrupts.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/raw_ostream.h>

#include <system_error>

namespace jescape {

using Writer = llvm::function_ref<void(llvm::raw_ostream&)>;

/// Closes the descriptor, unless it is a standard stream.
std::error_code write_descriptor(int descriptor, Writer write);

/// Makes the folders above `path`. A file that exists keeps its permissions, and a link its target.
std::error_code write_path(llvm::StringRef path, Writer write);

/// A device or a pipe, which has nothing to keep.
bool is_stream(llvm::StringRef path);

/// The temporary file that is being written, or null. For a process that must end at once.
const char* half_written_file();

}  // namespace jescape
