// The -XX flags that a model reads, and the slips of the fingers that would hide one of them.
//
// Invariant: no flag of HotSpot 8 to 25 is taken for a slip.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>

namespace jescape::alloc_model {

enum class FlagKind : std::uint8_t {
  Switch,   ///< `-XX:+NAME`
  Count,    ///< `-XX:NAME=64m`
  Decimal,  ///< `-XX:NAME=62.5`, or a negative number
  Text,
};

/// Nothing for a flag that no model reads.
std::optional<FlagKind> kind_of_flag(llvm::StringRef name);

/// For a name that no model reads: the one that was most likely meant, or empty.
llvm::StringRef flag_meant_by(llvm::StringRef name);

/// Whether a word that is no `-XX:` flag or heap size looks meant as one: `-xmx2g`, `XX:+UseG1GC`.
bool is_garbled_option(llvm::StringRef word);

}  // namespace jescape::alloc_model
