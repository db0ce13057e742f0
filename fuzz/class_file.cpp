// One class file, from its bytes to its verdicts, their paths and the forecast.
#include "alloc-model/forecast/forecast.h"
#include "analysis/analysis.h"
#include "classfile/attributes.h"
#include "classfile/names.h"
#include "classfile/program.h"
#include "fuzz/input_file.h"
#include "ir/verifier.h"

namespace {

using namespace jescape;

void decode_attributes(const classfile::Class& type) {
  classfile::source_path(type);
  classfile::nest_members(type);
  classfile::nest_host(type);
  for (const classfile::Field& field : type.fields) classfile::constant_value(field);
  for (const classfile::Method& method : type.methods) {
    classfile::qualified_name(method);
    classfile::annotations_of(method);
    classfile::parameter_name(method, 1);
    classfile::line_of({&method, 1});
  }
}

void require(bool holds, const classfile::Method& method, const llvm::Twine& fault) {
  if (!holds) llvm::report_fatal_error(classfile::qualified_name(method) + (": " + fault));
}

void check_ssa(ir::Functions& functions, const classfile::Method& method) {
  const ir::Function* function = functions.of(method);
  if (!function) return;
  const std::string fault = llvm::toString(ir::verify(*function));
  require(fault.empty(), method, fault);
}

void check_paths(const analysis::MethodResult& result) {
  for (const analysis::Site& site : result.sites) {
    const bool escapes = site.verdict != analysis::Verdict::NoEscape;
    require(escapes != analysis::path_of(site).empty(), *result.method, "a verdict and its path disagree");
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 4 || data[0] != 0xCA) return -1;  // Archives have a fuzzer of their own.
  set_job_count(1);
  // JAVA_HOME is the small JDK that seeds.py writes: indexing a whole one would take most of each run.
  auto program = llvm::expectedToOptional(classfile::Program::open({{fuzz::input_file(data, size)}, {}, ""}));
  if (!program) return 0;
  const auto classes = llvm::expectedToOptional((*program)->load_inputs((*program)->input_names()));
  if (!classes) return 0;
  for (const classfile::Class* type : *classes) decode_attributes(*type);

  ir::Functions functions(**program);
  auto methods = analysis::methods_of(*classes);
  for (const classfile::Method* method : methods) check_ssa(functions, *method);
  analysis::Analysis analysis(functions, size % 2 == 0 ? classfile::World::Open : classfile::World::Closed);
  const auto results = llvm::expectedToOptional(analysis.scan(methods));
  if (!results) return 0;

  alloc_model::Forecaster forecaster(analysis, alloc_model::C2Rules::of((*program)->jdk().feature));
  for (const analysis::MethodResult& result : *results) {
    check_paths(result);
    forecaster.fates_of(result);
  }
  auto forecasts = forecaster.forecast(methods);
  forecaster.judge(forecasts);
  return 0;
}
