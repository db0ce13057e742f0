#include "support/version.h"

namespace jescape {

llvm::StringRef version() { return JESCAPE_VERSION; }

}  // namespace jescape
