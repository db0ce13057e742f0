// How often code runs, as far as its shape tells.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "ir/functions.h"

namespace jescape::driver {

/// Where a program starts.
bool is_main(const classfile::Method& method);
/// The loops of its own method around an instruction.
unsigned loop_depth_at(classfile::Place place, ir::Functions& functions);

/// For each level of loops of unknown length, up to three.
double assumed_turns(unsigned loop_depth);

/// How often each method runs, for want of a profile. One that other code may call gets 1, and each call of
/// it among the methods adds to that. So what only runs once, from `main` or an initialiser, stays below 1.
class CallRates {
 public:
  CallRates() = default;
  CallRates(llvm::ArrayRef<const classfile::Method*> methods, ir::Functions& functions);

  /// 1 for any other method.
  float of(const classfile::Method& method) const;

 private:
  llvm::DenseMap<const classfile::Method*, std::uint32_t> index_;
  std::vector<float> rates_;
};

}  // namespace jescape::driver
