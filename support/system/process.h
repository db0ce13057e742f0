// The start, the standard streams and the sudden end of this process.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace jescape {

inline constexpr int standard_output = 1;
inline constexpr int standard_error = 2;

/// For `main` to call first. From then on the standard streams change no byte, and a write that fails says
/// so. Gives the arguments in UTF-8, the program's name among them.
std::vector<std::string> start_process(int count, char** arguments);

/// Whether a terminal is behind the descriptor and obeys escape sequences. One that must be asked to, is.
bool is_capable_terminal(int descriptor);

/// Removes `leftover`, unless that is null, writes to standard error and exits. It allocates nothing.
[[noreturn]] void end_at_once(int status, llvm::StringRef message, const char* leftover);

}  // namespace jescape
