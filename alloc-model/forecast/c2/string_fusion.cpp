#include "alloc-model/forecast/c2/string_fusion.h"

#include <llvm/ADT/STLExtras.h>

#include "alloc-model/forecast/jdk/classes.h"
#include "alloc-model/forecast/jdk/methods.h"
#include "classfile/opcodes.h"

namespace jescape::alloc_model::forecasting {
namespace {

using jdk::Link;

bool is_new_builder(const ir::Instruction& at) {
  return at.op == ir::Op::New && jdk::has(*at.class_operand, jdk::Trait::Builder);
}

Link link_at(const ir::Instruction& at) {
  return at.op == ir::Op::Invoke && at.opcode != classfile::opcode::invokestatic ? jdk::link_of(*at.member)
                                                                                 : Link::None;
}

}  // namespace

// A chain is fused if each link is used only by the next, up to its end.
std::vector<ir::ValueId> find_fused_builders(const ir::Function& function) {
  if (llvm::none_of(function.instructions, is_new_builder)) return {};
  constexpr ir::ValueId misused = ir::ValueId{UINT32_MAX} - 1;
  jescape::IdVector<ir::ValueId, ir::ValueId> next(function.instructions.size(), none);
  std::vector<ir::ValueId> fused;
  for (const auto [id, user] : function.instructions.entries()) {
    for (const auto [index, value] : llvm::enumerate(function.operands(user))) {
      const Link link = index == 0 ? link_at(user) : Link::None;
      if (link != Link::Start) next[value] = link != Link::None && next[value] == none ? id : misused;
    }
  }
  for (const auto [id, at] : function.instructions.entries()) {
    if (!is_new_builder(at)) continue;
    ir::ValueId link = next[id];
    while (link < misused && link_at(function[link]) != Link::End) link = next[link];
    if (link < misused) fused.push_back(id);
  }
  return fused;
}

}  // namespace jescape::alloc_model::forecasting
