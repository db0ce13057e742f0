#include "driver/repetition.h"

namespace jescape::driver {

bool is_main(const classfile::Method& method) {
  return method.name == "main" &&
         (method.descriptor == "([Ljava/lang/String;)V" || method.descriptor == "()V");
}

unsigned loop_depth_at(classfile::Place place, ir::Functions& functions) {
  const ir::Function* function = functions.of(*place.method);
  if (!function) return 0;
  // A load or a store of a local leaves no instruction, so the next one stands for it.
  const ir::Instruction* next = nullptr;
  for (const ir::Instruction& each : function->instructions) {
    if (each.bci >= place.bci && (!next || each.bci <= next->bci)) next = &each;
  }
  return next ? function->blocks[next->block].loop_depth : 0;
}

}  // namespace jescape::driver
