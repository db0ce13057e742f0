// The files that this process reads, so that no output can take the place of one.
//
// Invariant: each file that the user gives us, or that one of those leads to, is opened by `read_file`, or is
// noted where it is listed. Safe to use from any thread.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/ErrorOr.h>
#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <optional>
#include <string>

namespace jescape {

/// For a process that runs beside builds and writes no file; call it before any thread starts. From then on
/// nothing is noted, and files are copied, since a mapped one that is cut short would end the process.
void run_beside_builds();

/// Whether a build may rewrite a file. None rewrites the JDK.
enum class RewrittenBy : std::uint8_t { Builds, Nobody };

/// The whole content, which need not end in a zero byte.
llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> read_file(llvm::StringRef path,
                                                             RewrittenBy rewriter = RewrittenBy::Builds);

/// For a file that may be opened later, or whose presence is all that matters.
void note_input(std::string path);

/// For files that are looked up on demand, anywhere below the folder.
using NameFilter = bool (*)(llvm::StringRef name);
void note_inputs_below(std::string folder, NameFilter is_input);
/// Takes a subfolder out of those again. What is read there all the same stays an input.
void note_no_inputs_below(std::string folder);

/// The path under which an existing file is an input; nothing if it is none. Any spelling or link will do.
std::optional<std::string> find_input(llvm::StringRef file);

}  // namespace jescape
