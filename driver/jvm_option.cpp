#include "driver/jvm_option.h"

#include "alloc-model/jvm_flags.h"
#include "cli/output.h"

namespace jescape::cli {

llvm::Error settle_jvm_flags(std::string& text, llvm::StringRef folder) {
  if (llvm::StringRef(text).trim().empty()) {
    text.clear();
    return llvm::Error::success();
  }
  llvm::Expected<alloc_model::JvmFlags> flags = alloc_model::JvmFlags::parse(text, folder);
  if (!flags) return flags.takeError();
  for (const std::string& warning : flags->warnings)
    print_warning("JVM flags: " + report::printable(warning));
  text = flags->command_line();
  return llvm::Error::success();
}

}  // namespace jescape::cli
