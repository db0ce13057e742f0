// Lists the allocations of a jar that are proven not to escape: local-objects app.jar
#include "analysis/analysis.h"
#include "classfile/names.h"
#include "classfile/program.h"

using namespace jescape;

int main(int count, char** arguments) {
  const llvm::ExitOnError or_exit("local-objects: ", 2);
  classfile::ProgramOptions options;
  options.inputs.assign(arguments + 1, arguments + count);
  const auto program = or_exit(classfile::Program::open(options));
  const auto classes = or_exit(program->load_inputs(program->input_names()));

  ir::Functions functions(*program);
  analysis::Analysis escapes(functions, classfile::World::Open);
  for (const analysis::MethodResult& result : or_exit(escapes.scan(analysis::methods_of(classes)))) {
    for (const analysis::Site& site : result.sites) {
      if (site.verdict != analysis::Verdict::NoEscape) continue;
      llvm::outs() << classfile::qualified_name(*result.method) << ": " << classfile::java_name(*site.type)
                   << '\n';
    }
  }
}
