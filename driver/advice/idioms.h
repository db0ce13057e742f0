// What one instruction of the input is part of, as its author would put it.
#pragma once

#include <vector>

#include "driver/advice/advice.h"
#include "ir/functions.h"

namespace jescape::driver {

struct Reading {
  /// The compiler wrote its method, so there is no line to edit.
  bool is_generated = false;
  bool concatenates = false;
  /// The class of a `new`, or of a new array.
  const classfile::Class* made = nullptr;
  /// An array of primitives that is no call's variable arguments: it can be used again, whoever works on it.
  bool makes_buffer = false;
  /// The unguarded call of a logger, at a level that is usually off, which it is or makes an argument for.
  classfile::Place log_call = {};
  /// For such an argument.
  std::optional<Advice> log_advice;
  /// Which of them holds depends on the objects. They have no savings yet.
  std::vector<Advice> candidates;
};

/// A call of `String.split` with one plain character, for which the JDK needs no Pattern.
bool splits_without_regex(classfile::Place place, ir::Functions& functions);

Reading read_instruction(classfile::Place place, ir::Functions& functions);

}  // namespace jescape::driver
