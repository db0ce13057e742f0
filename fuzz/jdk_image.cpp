// A JDK's `lib/modules`.
#include "classfile/files/collector.h"
#include "fuzz/input_file.h"
#include "fuzz/load_all.h"
#include "support/parallel.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace jescape;
  set_job_count(1);
  classfile::Catalog catalog;
  if (llvm::errorToBool(classfile::Collector(catalog, 0).add_jdk({fuzz::input_file(data, size)}))) return 0;
  catalog.find_in_jdk("java/lang/Object");
  fuzz::load_all(catalog);
  return 0;
}
