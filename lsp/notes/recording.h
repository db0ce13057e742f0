// The measured costs of lines, as far as the recording is still about them.
//
// A recording outlives edits. Its frames are then matched by the nearest line, which would put bytes on lines
// that never ran.
#pragma once

#include <set>

#include "driver/costs/costs.h"

namespace jescape::lsp {

class Recording {
 public:
  static llvm::Expected<Recording> read(driver::Session& session, const driver::Settings::Editor& named);

  const driver::LineCosts& costs() const { return costs_.lines; }
  llvm::ArrayRef<std::string> warnings() const { return costs_.heap->warnings; }

  /// Methods go by name, as a frame that matches no instruction has nothing else.
  bool has_changed(const classfile::Class* owner, llvm::StringRef method) const {
    return changed_.contains({owner, method.str()});
  }
  /// Some instruction of the line does what the recording saw there.
  bool confirms(const driver::LineCost& cost) const {
    return confirmed_.contains(driver::LineCosts::key_of(cost.line));
  }

 private:
  using MethodName = std::pair<const classfile::Class*, std::string>;

  explicit Recording(driver::Costs costs);

  driver::Costs costs_;
  std::set<MethodName> changed_;
  std::set<driver::LineCosts::Key> confirmed_;
};

}  // namespace jescape::lsp
