// A baseline file: read, written again, and compared with itself.
#include "gate/baseline/baseline.h"

#include "gate/comparison.h"
#include "support/parallel.h"

namespace {

using namespace jescape;

std::string text_of(const gate::Snapshot& snapshot) {
  std::string text;
  llvm::raw_string_ostream out(text);
  gate::write_baseline(snapshot, out);
  return text;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  set_job_count(1);
  auto snapshot = gate::read_baseline({reinterpret_cast<const char*>(data), size}, "input");
  if (llvm::errorToBool(snapshot.takeError())) return 0;
  const std::string written = text_of(*snapshot);
  auto again = gate::read_baseline(written, "written");
  if (!again) llvm::report_fatal_error(again.takeError());
  if (text_of(*again) != written) llvm::report_fatal_error("a baseline changes when it is read and written");
  llvm::consumeError(gate::compare(*snapshot, *again, {}).takeError());
  return 0;
}
