#include "alloc-model/forecast/jdk/vector_api.h"

#include "alloc-model/forecast/jdk/classes.h"
#include "classfile/descriptor.h"

namespace jescape::alloc_model::forecasting {
namespace {

/// A vector of 64 to 2,048 bits, with the array that holds its lanes.
constexpr Range vector_bytes{40, 288};

bool has_variable_selector(Run& run, const Method& method, Values arguments) {
  llvm::SmallVector<const Class*, 8> types;
  if (!method.is_static()) types.push_back(method.owner);
  for (const llvm::StringRef type : classfile::parameter_types(method.descriptor))
    types.push_back(run.knowledge.unknown(type, 0).bound());
  return llvm::any_of(llvm::zip(types, arguments), [](const auto& pair) {
    const auto& [type, argument] = pair;
    return type && jdk::has(*type, jdk::Trait::VectorSelector) && !argument.folded;
  });
}

/// The other methods that take a species only dispatch on it, which a profile with one class makes up for.
bool needs_constant(const Method& method) {
  return method.is_static() ? method.name == "zero" || method.name == "broadcast"
                            : method.descriptor.contains("VectorOperators$");
}

Value make(Heap& heap, const Class& type, analysis::SiteKind kind) {
  Object& object = heap.allocate(type, kind, vector_bytes, 0);
  object.length = Value::number(any_length);
  // The declared type may be a supertype of the one that the caller casts it to.
  object.is_guess = !type.is_array();
  if (object.is_fresh()) Lattice::own(*object.summary).is_guess = object.is_guess;
  return Value::of(object);
}

void box(Run& run, const Method& method, const Value& vector) {
  const DoubtId doubt = run.path.doubt;
  if (!needs_constant(method))
    run.path.doubt = run.recorder.make_doubt(Doubt::Kind::UnknownReceiver, &method, Certainty::Likely);
  run.recorder.obstruct(vector, Obstacle::VariableSpecies, &method);
  run.path.doubt = doubt;
}

}  // namespace

std::optional<Value> run_vector_operation(Run& run, Heap& heap, const Method& method, Values arguments) {
  Value result = run.knowledge.unknown_result(method, taint_of(arguments));
  const Class* type = result.bound();
  const bool is_variable = has_variable_selector(run, method, arguments);
  if (type && jdk::has(*type, jdk::Trait::VectorSelector)) {
    result = Value::of(run.knowledge.facts(*type).any);
    result.folded = !is_variable;
  } else if (type && run.knowledge.facts(*type).is_vector) {
    result = make(heap, *type, analysis::SiteKind::New);
    if (is_variable) box(run, method, result);
  } else if (type && type->is_array()) {
    result = make(heap, *type, analysis::SiteKind::Array);
    run.recorder.obstruct(result, Obstacle::BulkAccess);
  } else if (type && type->name != jdk::class_class) {
    return std::nullopt;
  }
  for (const Value& argument : arguments) {
    if (!argument.has_fresh_object()) continue;
    if (!run.knowledge.facts(*argument.objects().front()->type).is_vector) {
      run.recorder.obstruct(argument, Obstacle::BulkAccess);
      heap.forget(argument);
    } else if (is_variable) {
      box(run, method, argument);
    }
  }
  return result;
}

}  // namespace jescape::alloc_model::forecasting
