#include "driver/costs/stack_tree.h"

#include <llvm/ADT/DenseMap.h>

#include <map>

namespace jescape::driver {

std::vector<StackNode> stack_tree(const alloc_model::Stacks& stacks) {
  // Frames and types that look alike share a label.
  std::map<std::tuple<llvm::StringRef, llvm::StringRef, std::uint32_t>, std::uint32_t> labels;
  const auto label = [&](llvm::StringRef owner, llvm::StringRef name, std::uint32_t number) {
    return labels.try_emplace({owner, name, number}, labels.size()).first->second;
  };
  std::vector<std::uint32_t> frame_labels;
  frame_labels.reserve(stacks.frames.size());
  for (const alloc_model::CodeLine& frame : stacks.frames)
    frame_labels.push_back(label(frame.class_name, frame.method, frame.is_in_input() ? frame.line : 0));

  std::vector<StackNode> tree(1);
  llvm::DenseMap<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> by_parent_and_label;
  for (const alloc_model::StackBytes& stack : stacks.all) {
    if (stack.bytes <= 0) continue;
    const Amount amount(stack);
    std::uint32_t at = 0;
    tree[at].amount += amount;
    const auto descend = [&](std::uint32_t to_label) -> StackNode& {
      const auto [entry, is_new] = by_parent_and_label.try_emplace({at, to_label}, tree.size());
      if (is_new) {
        tree[at].children.push_back(entry->second);
        tree.emplace_back();
      }
      at = entry->second;
      tree[at].amount += amount;
      return tree[at];
    };
    for (const std::uint32_t frame : llvm::reverse(stack.frames))
      descend(frame_labels[frame]).frame = &stacks.frames[frame];
    StackNode& type = descend(label(stack.type, "", static_cast<std::uint32_t>(stack.removal)));
    if (!type.objects || type.objects->bytes < stack.bytes) type.objects = &stack;
  }
  for (StackNode& node : tree) {
    llvm::stable_sort(node.children, [&](std::uint32_t left, std::uint32_t right) {
      return costs_more(tree[left].amount, tree[right].amount);
    });
  }
  return tree;
}

}  // namespace jescape::driver
