// Text for people that every layer writes.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <string>

namespace jescape {

/// `12,345`.
std::string format_count(std::uint64_t count);
/// `1 site`, `1,200 sites`. The plural adds an s, or es after an s.
std::string count_of(std::uint64_t count, llvm::StringRef noun);

bool is_plain_ascii(llvm::StringRef text);
/// Controls other than the tab, line separators, and the marks that reorder text.
bool is_control(char32_t code);
/// With each such character, and each byte that is not UTF-8, as an escape such as `\x1b`.
std::string printable(llvm::StringRef text);

}  // namespace jescape
