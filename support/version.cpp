#include "support/version.h"

namespace jescape::report {

llvm::StringRef version() { return JESCAPE_VERSION; }

}  // namespace jescape::report
