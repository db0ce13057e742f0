#include "driver/heap.h"

namespace jescape::driver {

llvm::Expected<alloc_model::HeapAnswer> estimate_heap(Session& session, alloc_model::HeapOptions options,
                                                      const Findings* of_whole_input) {
  options.jvm = session.settings().jvm;
  options.may_close_world &= !session.settings().open_world;
  options.judge_input = [&](const alloc_model::C2Rules& rules) -> llvm::Expected<alloc_model::JudgedInput> {
    if (of_whole_input && llvm::cantFail(session.c2_rules()) == rules)
      return alloc_model::JudgedInput{of_whole_input->results, of_whole_input->fates};
    auto classes = session.load_classes();
    if (!classes) return classes.takeError();
    auto results = session.scan(analysis::methods_of(*classes), analysis::Captors::Skip);
    if (!results) return results.takeError();
    session.analysis().forget_summaries();
    // They run once, and so have no weight.
    std::erase_if(*results,
                  [](const analysis::MethodResult& result) { return result.method->is_class_initializer(); });
    return alloc_model::JudgedInput{*results, session.fates_of(*results, rules)};
  };
  return alloc_model::estimate_heap(options, &session.analysis());
}

llvm::Expected<alloc_model::HeapAnswer> estimate_workload(const Settings& settings,
                                                          alloc_model::HeapOptions options) {
  options.jvm = settings.jvm;
  if (!settings.jdk.empty()) {
    auto program = classfile::Program::open({.inputs = {}, .classpath = {}, .jdk_home = settings.jdk});
    if (!program) return program.takeError();
    options.workload_jdk = (*program)->jdk().feature;
  }
  return alloc_model::estimate_heap(options, nullptr);
}

}  // namespace jescape::driver
