#include "alloc-model/profile/stack_table.h"

namespace jescape::alloc_model {

std::uint32_t StackTable::add(ProfiledMethod method) {
  std::string key = method.class_name + '.' + method.name + '.' + method.descriptor;
  auto [entry, is_new] = methods_.try_emplace(key, profile_.methods.size());
  if (is_new) profile_.methods.push_back(std::move(method));
  return entry->second;
}

std::uint32_t StackTable::add(SampledStack stack) {
  static_assert(std::has_unique_object_representations_v<ProfiledFrame>);
  std::string key = stack.type + (stack.truncated ? '\1' : '\0');
  key.append(reinterpret_cast<const char*>(stack.frames.data()), stack.frames.size() * sizeof(ProfiledFrame));
  auto [entry, is_new] = stacks_.try_emplace(key, profile_.stacks.size());
  if (is_new) profile_.stacks.push_back(std::move(stack));
  return entry->second;
}

}  // namespace jescape::alloc_model
