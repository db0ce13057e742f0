// A JFR recording, or collapsed stacks.
#include "alloc-model/profile/profile.h"

#include <cmath>
#include <cstdlib>

namespace {

using namespace jescape::alloc_model;

/// The invariants that profile.h promises.
void check(llvm::Expected<Profile> profile) {
  if (!profile) return llvm::consumeError(profile.takeError());
  bool valid = std::isfinite(profile->seconds);
  for (const SampledStack& stack : profile->stacks) {
    for (const ProfiledFrame& frame : stack.frames) valid &= frame.method < profile->methods.size();
  }
  for (const auto& samples : profile->threads) {
    for (const AllocationSample& sample : samples)
      valid &= sample.stack < profile->stacks.size() && std::isfinite(sample.seconds);
  }
  if (!valid) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const llvm::StringRef bytes(reinterpret_cast<const char*>(data), size);
  if (bytes.starts_with("FLR")) {
    check(parse_jfr(bytes));
  } else {
    check(parse_collapsed(bytes));
    // Most counts leave their unit open, and are refused without one.
    check(parse_collapsed(bytes, 1));
  }
  return 0;
}
