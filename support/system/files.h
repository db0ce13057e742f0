// What we ask of files that LLVM has no portable call for.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Chrono.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>

#include <string>

namespace jescape {

/// The absolute path with its links followed. Its last names need not exist yet.
std::string resolve_links(llvm::StringRef path);

/// Opens for reading. A named pipe does not make it wait for a writer.
llvm::Expected<llvm::sys::fs::file_t> open_without_waiting(const std::string& path);

/// When a file came to be as it is. Copying, moving and unpacking can keep the time of its content, not this
/// one. The start of time if there is no such file.
llvm::sys::TimePoint<> arrival_of(const std::string& path);

/// Gives a new file the owner and the permissions of the one that it will replace, as far as we may.
void inherit_access(int descriptor, const llvm::sys::fs::file_status& old);

}  // namespace jescape
