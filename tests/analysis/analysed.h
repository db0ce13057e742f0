// Classes that are opened and scanned, for the tests of the analysis.
#pragma once

#include <filesystem>

#include "analysis/analysis.h"

namespace jescape::analysis {

struct Analysed {
  explicit Analysed(const std::filesystem::path& classes, classfile::World world = classfile::World::Open)
      : program(
            llvm::cantFail(classfile::Program::open({.inputs = {classes}, .classpath = {}, .jdk_home = {}}))),
        functions(*program),
        analysis(functions, world),
        methods(methods_of(llvm::cantFail(program->load_inputs(program->input_names())))),
        results(llvm::cantFail(analysis.scan(methods))) {}

  /// The first method of that name.
  const MethodResult& operator[](llvm::StringRef name) const {
    const auto found =
        llvm::find_if(results, [&](const MethodResult& result) { return result.method->name == name; });
    if (found == results.end()) throw std::invalid_argument("no method " + name.str());
    return *found;
  }

  std::unique_ptr<classfile::Program> program;
  ir::Functions functions;
  Analysis analysis;
  std::vector<const classfile::Method*> methods;
  std::vector<MethodResult> results;
};

}  // namespace jescape::analysis
