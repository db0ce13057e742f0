// Any file as the input: its directory, manifest, layout, nested archives and classes.
#include "classfile/files/collector.h"
#include "fuzz/input_file.h"
#include "fuzz/load_all.h"
#include "support/parallel.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jescape;
  set_job_count(1);
  classfile::Catalog catalog;
  // A mutated manifest could name any file on this machine, so its Class-Path is parsed but not followed.
  if (llvm::errorToBool(classfile::Collector(catalog, 17).add_inputs({fuzz::input_file(data, size)})))
    return 0;
  fuzz::load_all(catalog);
  return 0;
}
