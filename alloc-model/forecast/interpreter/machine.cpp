#include "alloc-model/forecast/interpreter/machine.h"

#include "classfile/descriptor.h"

namespace jescape::alloc_model::forecasting {

Machine::Machine(Knowledge& knowledge, const Profile& profile, Statics& statics, Inliner::Measure measure)
    : profile_(profile),
      run_(knowledge),
      c2_(run_, profile, std::move(measure)),
      objects_(run_, c2_, statics),
      conditions_(run_, c2_, profile),
      loops_(run_, c2_, objects_.heap),
      intrinsics_(run_, c2_, profile, objects_,
                  std::bind_front(&DynamicCalls::printed_length, &dynamic_calls_)),
      calls_(run_, c2_, objects_.heap, profile, intrinsics_, interpreter_),
      dynamic_calls_(run_, objects_, conditions_, calls_),
      instructions_(run_, c2_, profile, objects_, conditions_, calls_, dynamic_calls_),
      interpreter_(run_, c2_, conditions_, loops_, instructions_) {}

void Machine::run_root() {
  run_.start();
  c2_.start();
  objects_.start();
  loops_.start();

  const Method& root = *run_.job.root;
  llvm::SmallVector<Value, 8> arguments;
  if (!root.is_static()) {
    const Taint taint = run_.knowledge.is_value(*root.owner) ? from_parameter(0) : from_state;
    arguments.push_back(Value::instance_of(root.owner, taint));
    arguments.back().may_be_null = false;
  }
  for (const llvm::StringRef type : classfile::parameter_types(root.descriptor)) {
    arguments.push_back(run_.knowledge.unknown(type, from_parameter(arguments.size())));
    arguments.back().parameter = arguments.size();
  }
  const MethodFacts& facts = run_.knowledge.facts(root);
  if (facts.function && !facts.too_complex)
    interpreter_.run_method(root, facts, arguments, ScopeId::Root);
  else
    run_.budget.give_up({&root, 0});
  if (loops_.endless().live) run_.paths.merge(run_.path, loops_.endless());
}

void Machine::run_to_end(const Job& job) {
  run_.job = job;
  run_.rare_paths = {};
  do run_root();
  while (run_.rare_paths.reconsider(run_.path.live, run_.budget.gave_up_at().has_value()));
}

std::uint32_t Machine::measure(const Method& root) {
  run_to_end({&root, Purpose::Measure, Statics::top_level, profile_.is_recorded()});
  return c2_.code.bytes();
}

Trace& Machine::compile(const Method& root) {
  run_to_end({&root, Purpose::Forecast, Statics::top_level, profile_.is_recorded()});
  Trace& trace = run_.trace;
  if (!run_.path.live && run_.confused_at) run_.budget.give_up(*run_.confused_at);
  if (const std::optional<Place>& place = run_.budget.gave_up_at()) {
    const DoubtId doubt = trace.doubts.add({{Doubt::Kind::TooComplex, *place}});
    trace.end = trace.events.add({.kind = Event::Kind::Unknown, .doubt = doubt});
  } else if (run_.path.live) {
    trace.end = run_.path.last_event;
  }
  return trace;
}

std::optional<Values> Machine::initialize(const Method& initializer, unsigned level) {
  run_.job = {&initializer, Purpose::Initialize, level};
  run_.rare_paths = {};
  run_root();
  if (!run_.path.live || run_.budget.gave_up_at()) return std::nullopt;
  return run_.path.cells;
}

}  // namespace jescape::alloc_model::forecasting
