#include "driver/config/jvm_option.h"

#include "alloc-model/jvm_flags.h"
#include "support/text.h"

namespace jescape::driver {

llvm::Error settle_jvm_flags(std::string& text, llvm::StringRef folder, std::vector<std::string>& warnings) {
  if (llvm::StringRef(text).trim().empty()) {
    text.clear();
    return llvm::Error::success();
  }
  llvm::Expected<alloc_model::JvmFlags> flags = alloc_model::JvmFlags::parse(text, folder);
  if (!flags) return flags.takeError();
  for (const std::string& warning : flags->warnings) warnings.push_back("JVM flags: " + printable(warning));
  text = flags->command_line();
  return llvm::Error::success();
}

}  // namespace jescape::driver
