// Runs `jescape heap` and reads its JSON.
#pragma once

#include <llvm/Support/JSON.h>

#include "tests/harness/workspace.h"

namespace jescape::heap_tests {

using llvm::json::Value;
using Words = std::vector<std::string>;

inline harness::Outcome heap(const harness::Workspace& folder, Words arguments) {
  arguments.insert(arguments.begin(), {harness::build_path("jescape"), "heap", "--jdk", harness::jdk_home()});
  return folder.run(arguments);
}

inline Value heap_json(const harness::Workspace& folder, Words arguments) {
  arguments.insert(arguments.end(), {"--format", "json"});
  harness::Outcome outcome = heap(folder, arguments);
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
  return llvm::cantFail(llvm::json::parse(outcome.out));
}

/// By a path such as `scenarios.none.pause_ms`.
inline const Value& at(const Value& value, llvm::StringRef path) {
  if (path.empty()) return value;  // NOLINT(bugprone-return-const-ref-from-parameter)
  auto [key, rest] = path.split('.');
  const Value* inner = value.getAsObject() ? value.getAsObject()->get(key) : nullptr;
  if (!inner) throw std::runtime_error("no field " + key.str());
  return at(*inner, rest);
}
inline double number(const Value& value, llvm::StringRef path) {
  return at(value, path).getAsNumber().value();
}
inline std::string text(const Value& value, llvm::StringRef path) {
  return at(value, path).getAsString().value_or("null").str();
}
inline bool is_null(const Value& value, llvm::StringRef path) {
  return at(value, path).kind() == Value::Null;
}

}  // namespace jescape::heap_tests
