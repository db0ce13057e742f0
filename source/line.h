#pragma once

#include <cstdint>
#include <optional>

#include "classfile/class.h"

namespace jescape::source {

/// The line of the class's own source file. Kotlin numbers inlined code past the end of the file; such
/// code gets the line of the call that was inlined, or none.
std::optional<std::uint32_t> source_line(classfile::Place place);

/// That rule, for the text of a SourceDebugExtension attribute.
std::optional<std::uint32_t> map_inlined_line(llvm::StringRef map, std::uint32_t line);

}  // namespace jescape::source
