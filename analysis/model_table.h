// The table of models, and the language of its rows.
//
// A script is statements joined by commas. Its variables are sets of objects: a0, a1... are the arguments,
// with `this` first, `last` is the last of them, and any other word is a local.
//
//   x = y             x = y.FIELD       y.FIELD = x
//                     FIELD is [] (elements), * (any), CLASS#NAME, or a field of a stream
//   x = new TYPE      a fresh object of exactly that class; `result` is the declared return type
//   x = some TYPE     a fresh object of that type or a subtype
//   x = stage         a fresh stream of the declared return type
//   x = shared [TYPE] an object that has escaped already, by default of the declared return type
//   x = clone y       fresh objects of the classes of y
//   [x =] call CLASS.NAME(DESCRIPTOR) ARGUMENTS...      `_` is null or a primitive
//   peers CLASS.NAME(DESCRIPTOR) x y                    a call that is made only if both have one class
//   [x =] apply aN ARGUMENTS...      calls the functional interface aN with as many of these as it takes
//   catch x           what later calls throw goes to x
//   escape x REASON   unknown REASON   for all arguments, with a shared result
//   expose x CLASS...     x escapes if it is an instance of one of these
//   trust x y             both escape unless x is of an internal class of the JDK
//   return x
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <string>

#include "analysis/flow.h"
#include "classfile/program.h"
#include "support/arena.h"

namespace jescape::analysis {

class Types;

struct ModelRow {
  /// Each is alternatives joined by spaces, in which `*` is any text. The first row that matches holds.
  const char* classes;
  /// Matched against the name and descriptor; a pattern with no `(` is for any descriptor.
  const char* methods;
  std::string script;
  /// Unless this parameter is the constant false, the method counts as starting threads.
  int needs_false = -1;
  /// The row holds only while the class is not part of the input.
  bool spares_reading = false;
};

llvm::ArrayRef<ModelRow> model_table();

/// Null if this JDK lacks something that the script names.
const Body* compile_model(classfile::Program& program, Types& types, Arena& arena, const Method& method,
                          llvm::StringRef script);

}  // namespace jescape::analysis
