#include "alloc-model/profile/stack_table.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace jescape::alloc_model {
namespace {

constexpr llvm::StringRef lambda_mark = "$$Lambda";

/// JDK 17 records a hidden class with dots.
void use_slashes(std::string& name) { std::ranges::replace(name, '.', '/'); }

/// False if it is no lambda's class: `Host$$Lambda$7/1634198`, `Host$$Lambda+0x7f04.36398`.
bool shorten_lambda_name(std::string& name) {
  const std::size_t mark = name.rfind(lambda_mark);
  if (mark == std::string::npos || name.starts_with('[')) return false;
  const llvm::StringRef numbers = llvm::StringRef(name).drop_front(mark + lambda_mark.size());
  if (numbers.find_first_not_of("$+./x0123456789abcdef") != llvm::StringRef::npos) return false;
  name.resize(mark + lambda_mark.size());
  return true;
}

/// With or without its package. Since JDK 24 a concatenation has a class of its own in place of one.
bool is_method_handle_form(llvm::StringRef name) {
  name.consume_front("java/lang/invoke/");
  return name.starts_with("LambdaForm$") || name.contains("String$$StringConcat") ||
         llvm::is_contained({"Invokers$Holder", "DirectMethodHandle$Holder", "DelegatingMethodHandle$Holder"},
                            name);
}

}  // namespace

std::uint32_t StackTable::add(ProfiledMethod method) {
  use_slashes(method.class_name);
  method.hidden |= shorten_lambda_name(method.class_name);
  if (is_method_handle_form(method.class_name)) {
    method.hidden = true;
    method.class_name = "LambdaForm";
  }
  std::string key = method.class_name + '.' + method.name + '.' + method.descriptor;
  auto [entry, is_new] = methods_.try_emplace(key, profile_.methods.size());
  if (is_new) profile_.methods.push_back(std::move(method));
  return entry->second;
}

std::uint32_t StackTable::add(SampledStack stack) {
  static_assert(std::has_unique_object_representations_v<ProfiledFrame>);
  use_slashes(stack.type);
  shorten_lambda_name(stack.type);
  std::string key = stack.type + (stack.truncated ? '\1' : '\0');
  key.append(reinterpret_cast<const char*>(stack.frames.data()), stack.frames.size() * sizeof(ProfiledFrame));
  auto [entry, is_new] = stacks_.try_emplace(key, profile_.stacks.size());
  if (is_new) profile_.stacks.push_back(std::move(stack));
  return entry->second;
}

}  // namespace jescape::alloc_model
