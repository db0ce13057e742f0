// What the methods in the table of jdk/methods.cpp do.
#pragma once

#include <functional>

#include "alloc-model/forecast/objects/objects.h"

namespace jescape::alloc_model::forecasting {

class Intrinsics {
 public:
  /// How many characters a value of that descriptor adds to a string.
  using Print = std::function<Range(const Value&, llvm::StringRef descriptor)>;

  Intrinsics(Run& run, C2& c2, const Profile& profile, Objects& objects, Print print)
      : run_(run), c2_(c2), profile_(profile), objects_(objects), print_(std::move(print)) {}

  /// Nothing if the method's bytecode is to run after all.
  std::optional<Value> run(const Method& method, jdk::Intrinsic intrinsic, Values arguments);
  /// A real call that allocates nothing, but needs its arguments on the heap.
  Value run_opaque(const Method& method, Values arguments, Obstacle obstacle);

 private:
  Value keep_arguments(const Method& method, Values arguments, Obstacle obstacle);
  std::optional<Value> run_bulk(const Method& method, Values arguments);
  bool append_calls_out(const Method& append) const;
  std::optional<Value> run_builder_method(const Method& method, jdk::Intrinsic intrinsic, Values arguments);
  std::optional<Value> new_entry(const Method& method, Values arguments);
  void add_to_list(const Method& method, Values arguments);
  Value box(const Class& type, const Value& value);
  Value class_of(const Value& value);
  Value clone(const Value& original);
  Value copy_as(const Value& mirror, Values arguments);
  Value new_array_of(const Value& element, const Value& length);
  /// For a question to a java.lang.Class. Nothing if the answer is not known.
  std::optional<Value> reflect(jdk::Intrinsic intrinsic, const Value& mirror);
  Value capture_stack_trace(const Method& method, const Value& exception);

  Run& run_;
  C2& c2_;
  const Profile& profile_;
  Objects& objects_;
  Print print_;
};

}  // namespace jescape::alloc_model::forecasting
