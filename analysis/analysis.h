// The escape analysis of a Program.
//
// Invariant: a method's verdicts depend on the Program and the world alone, never on the number
// of threads or on which other methods were asked for. Call it from one thread; it uses all cores itself.
#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>

#include <memory>
#include <vector>

#include "analysis/results.h"
#include "analysis/stacks/sighting.h"
#include "classfile/hierarchy.h"
#include "ir/functions.h"
#include "support/parallel.h"

namespace jescape::analysis {

class ClassFlow;

/// Whether to fill in `Site::captured_by`.
enum class Captors : std::uint8_t { Find, Skip };

class Analysis {
 public:
  Analysis(ir::Functions& functions, classfile::World world);
  ~Analysis();

  ir::Functions& functions() const;
  classfile::Hierarchy& hierarchy() const;
  /// Safe to use from any thread.
  ClassFlow& class_flow() const;

  /// One result for each method, in the order given. They may be of any origin. `captured_by` names
  /// only callers that are among them. Malformed code in an input method is an error.
  llvm::Expected<std::vector<MethodResult>> scan(llvm::ArrayRef<const classfile::Method*> methods,
                                                 const Progress& progress = {},
                                                 Captors captors = Captors::Find);

  /// Frees what only further questions need, and would work out again. The results stay valid.
  void forget_summaries();

  /// The methods of the input that may call one of `methods`, directly or through up to `levels` calls.
  /// Scanning them too fills in `captured_by`.
  std::vector<const classfile::Method*> callers_of(llvm::ArrayRef<const classfile::Method*> methods,
                                                   unsigned levels);

  /// Judges each object along its stack. Nothing where the first frame makes no such object.
  std::vector<std::optional<StackVerdict>> judge_stacks(llvm::ArrayRef<Sighting> sightings,
                                                        Scrutiny scrutiny);

  /// For tests: solves the methods again, and checks each graph, each summary that it applies, and each site.
  llvm::Error verify(llvm::ArrayRef<const classfile::Method*> methods);

  /// The method's connection graph, for Graphviz.
  void write_graph(const classfile::Method& method, llvm::raw_ostream& out);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The methods with code of these classes, in the order of the classes and then by name.
std::vector<const classfile::Method*> methods_of(llvm::ArrayRef<const classfile::Class*> classes);

}  // namespace jescape::analysis
