// Compiles a method as C2 would: runs the interpreter on it, and decides the fates. Safe to use from any
// thread.
#pragma once

#include <memory>
#include <mutex>

#include "alloc-model/forecast/fates/compilation.h"
#include "alloc-model/forecast/objects/statics.h"
#include "alloc-model/forecast/profile.h"

namespace jescape::alloc_model::forecasting {

class Machine;

class Compiler {
 public:
  Compiler(Knowledge& knowledge, const Profile& profile);
  /// The same, but for its profile. `base` still runs the class initialisers.
  Compiler(Compiler& base, const Profile& profile);
  ~Compiler();

  Knowledge& knowledge() const { return knowledge_; }
  const Profile& profile() const { return profile_; }

  Compilation compile(const Method& root);

 private:
  std::uint32_t size_of(const Method& method);
  /// A run that meets a static field starts another, so a thread may hold several machines.
  std::unique_ptr<Machine> borrow();
  void give_back(std::unique_ptr<Machine> machine);

  Knowledge& knowledge_;
  const Profile& profile_;
  std::shared_ptr<Statics> statics_;
  SideTable<const std::uint32_t> sizes_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Machine>> idle_;
};

}  // namespace jescape::alloc_model::forecasting
