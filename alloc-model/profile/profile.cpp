#include "alloc-model/profile/profile.h"

#include <llvm/Support/ConvertUTF.h>

#include "alloc-model/profile/jfr_format.h"
#include "support/error.h"
#include "support/input_files.h"

namespace jescape::alloc_model {
namespace {

llvm::Expected<Profile> parse_profile(llvm::StringRef bytes, std::uint64_t bytes_per_count) {
  if (bytes.empty())
    return make_error("the file is empty; a JVM fills its recording when it stops or dumps it");
  if (bytes.starts_with(llvm::StringRef(jfr::magic).take_front(bytes.size()))) return parse_jfr(bytes);
  if (bytes.starts_with("\x1f\x8b") || bytes.starts_with("PK\3\4") || bytes.starts_with("\x04\x22\x4d\x18")) {
    return make_error("it is compressed or an archive, not a JFR recording; unpack it first");
  }
  if (llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()})) {
    return make_error("it is UTF-16 text; save collapsed stacks as UTF-8");
  }
  return parse_collapsed(bytes, bytes_per_count);
}

}  // namespace

bool Profile::has_every_object() const {
  return is_recording && !has_throttle && flags.enabled("UseG1GC") && !flags.enabled("UseTLAB", true);
}

bool Profile::had_escape_analysis() const {
  return flags.enabled("DoEscapeAnalysis", true) && flags.enabled("EliminateAllocations", true) &&
         flags.runs_c2(jdk);
}

llvm::Expected<Profile> read_profile(const std::string& path, std::uint64_t bytes_per_count) {
  auto file = read_file(path);
  if (!file) return make_error(path + ": " + file.getError().message());
  llvm::Expected<Profile> profile = parse_profile((*file)->getBuffer(), bytes_per_count);
  if (!profile) return in_context(path, profile.takeError());
  return profile;
}

}  // namespace jescape::alloc_model
