// Writes JFR chunks as other JDKs and async-profiler do, with only the fields that the reader looks at.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

namespace jescape::alloc_model {

class JfrBuilder {
 public:
  using Field = std::variant<std::uint64_t, std::string>;
  struct Frame {
    std::string class_name;
    std::string name;
    std::string descriptor = "()V";
    std::string kind = "JIT compiled";
  };

  /// These return the key of a new constant. No method is marked as hidden.
  std::uint64_t thread(const std::string& group, bool is_virtual);
  std::uint64_t class_named(const std::string& name);
  std::uint64_t stack(const std::vector<Frame>& innermost_first);

  /// `name` lacks the `jdk.`; the fields are those after the time, in the order of the table of types.
  void event(const std::string& name, std::uint64_t millisecond, const std::vector<Field>& fields);
  void setting(const std::string& event_name, const std::string& name, const std::string& value);

  /// A chunk of one second.
  std::string bytes() const;

 private:
  std::uint64_t constant(const std::string& type, const std::vector<Field>& fields);

  std::map<std::uint64_t, std::vector<std::string>> pools_;
  std::string events_;
};

}  // namespace jescape::alloc_model
