// The options under which a JVM, of JDK 17 or later, makes the recording that the heap model reads best.
#pragma once

#include <llvm/Support/Error.h>

#include <cstdint>
#include <string>

namespace jescape::alloc_model {

/// Past this size, the JVM drops the oldest part of a recording.
inline constexpr std::uint64_t most_recorded_bytes = std::uint64_t{1} << 30;

struct RecorderOptions {
  /// Every object is recorded, on G1 and without TLABs.
  bool is_exact = false;
  bool without_escape_analysis = false;
  /// In seconds; 0 is from the start, and to the end.
  unsigned delay = 0;
  unsigned duration = 0;

  /// HotSpot reads it after its command line, so it also overrides a choice of collector there.
  static constexpr const char* variable = "_JAVA_OPTIONS";
  /// For `variable`. Each JVM writes a file of its own into the folder.
  llvm::Expected<std::string> flags(const std::string& folder) const;
};

}  // namespace jescape::alloc_model
