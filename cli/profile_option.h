// `--profile` and what goes with it, for every command that takes one.
#pragma once

#include "cli/command.h"
#include "driver/costs/costs.h"

namespace jescape::cli {

class ProfileOption {
 public:
  void declare(Options& options,
               llvm::StringRef help = "A JFR recording or collapsed stacks, for what each line costs");

  bool empty() const { return path_.empty(); }
  /// With `profile` and `sample_bytes` filled in.
  llvm::Expected<alloc_model::HeapOptions> heap_options() const;
  /// As driver::collect_costs; it also prints the profile's warnings.
  llvm::Expected<driver::Costs> costs(driver::Session& session,
                                      llvm::ArrayRef<const classfile::Method*> methods) const;

 private:
  std::string path_;
  std::string sample_bytes_;
};

void print_warnings(const alloc_model::HeapAnswer& answer);
/// For a command that names the world of its sites, if the profile's objects were judged in another.
void note_world(const alloc_model::HeapAnswer& answer, driver::Session& session);

}  // namespace jescape::cli
