#include "analysis/models/compiler.h"

#include <llvm/ADT/StringMap.h>

#include "analysis/body/body_builder.h"
#include "support/error.h"

namespace jescape::analysis {
namespace {

using script::Statement;
using script::Verb;
using Words = llvm::ArrayRef<script::Word>;

/// One for each of script::stream_fields.
const Field stream_fields[script::stream_fields.size()] = {};

/// The one abstract method of a functional interface.
const Method* function_of(const Class& type, const Class& object) {
  if (!type.is_interface()) return nullptr;
  for (const Method& method : type.methods) {
    if (method.is_abstract() && !object.declared_method(method.name, method.descriptor)) return &method;
  }
  return type.interfaces.empty() ? nullptr : function_of(*type.interfaces.front(), object);
}

class ModelCompiler {
 public:
  ModelCompiler(classfile::Program& program, Types& types, Arena& arena, const Method& method)
      : program_(program),
        types_(types),
        arena_(arena),
        method_(method),
        parameters_(types.of_parameters(method)),
        result_(types.of_result(method)),
        out_(arena, &method, parameters_.size()) {}

  llvm::Expected<const Body*> run(llvm::ArrayRef<Statement> statements) {
    for (const Statement& statement : statements) compile(statement);
    require(returns_ || !result_, "the script returns nothing");
    if (!fault_.empty()) return make_error(fault_);
    return arena_.make<Body>(out_.finish());
  }

 private:
  /// Notes the first fault. Compiling goes on after one, but its flows are dropped.
  bool require(bool holds, const llvm::Twine& fault) {
    if (!holds && fault_.empty()) fault_ = fault.str();
    return holds;
  }

  Var var(llvm::StringRef name) {
    if (name.empty() || name == "_") return none;
    if (name == "last" || script::is_numbered_argument(name)) {
      const std::size_t index = name == "last" ? parameters_.size() - 1 : name.back() - '0';
      return require(index < parameters_.size() && parameters_[index], name + " is no object") ? Var(index)
                                                                                               : none;
    }
    const auto [entry, is_new] = locals_.try_emplace(name);
    if (!is_new) return entry->second;
    entry->second = out_.new_var();
    for (std::size_t index = 1; name == "rest" && index < parameters_.size(); ++index)
      out_.copy(entry->second, parameters_[index] ? Var(index) : none);
    return entry->second;
  }

  llvm::SmallVector<Var, 4> vars(Words names) {
    return llvm::to_vector<4>(llvm::map_range(names, [&](script::Word name) { return var(name); }));
  }

  const Class& class_named(llvm::StringRef name) {
    if (name == "result") return require(result_, "the result is no object") ? *result_ : types_.object;
    const Class& type = program_.find(name);
    require(!type.is_missing() && !(type.element && type.element->is_missing()), "no class " + name);
    return type;
  }

  const Field& field_named(llvm::StringRef name) {
    if (name == "[]") return array_elements;
    if (name == "*") return any_field;
    for (const auto [made_up, field] : llvm::zip(script::stream_fields, stream_fields)) {
      if (name == llvm::StringRef(made_up)) return field;
    }
    const auto [owner, member] = name.split('#');
    for (const Field& field : class_named(owner).fields) {
      if (field.name == member && field.is_reference() && !field.is_static())
        return types_.merged_link(field);
    }
    require(false, "no field " + name);
    return any_field;
  }

  void compile(const Statement& statement) {
    const Var target = var(statement.target);
    const auto operands = vars(statement.operands);
    if (!fault_.empty()) return;
    switch (statement.verb) {
      case Verb::Copy: return out_.copy(target, operands[0]);
      case Verb::Load: return out_.load(target, operands[0], field_named(statement.name));
      case Verb::Store: return out_.store(operands[0], field_named(statement.name), operands[1]);
      case Verb::New:
      case Verb::Some:
        return out_.make(
            target,
            {.type = &class_named(statement.name), .exact = statement.verb == Verb::New, .returned = true});
      case Verb::Stage: return stage(target);
      case Verb::Constant:
      case Verb::Shared:
        return out_.share(
            target, {.type = &class_named(statement.name), .may_be_recent = statement.verb == Verb::Shared});
      case Verb::Clone: out_.add(Flow::Kind::Clone, target, operands[0]); return;
      case Verb::Call:
      case Verb::Peers: return call(target, statement.name, operands, statement.verb == Verb::Peers);
      case Verb::Apply: return apply(target, operands[0], llvm::ArrayRef(operands).drop_front());
      case Verb::Catch: thrown_ = target; return;
      case Verb::Escape:
        for (const Var operand : operands) out_.escape(operand, statement.reason);
        return;
      case Verb::Unknown: return unknown(statement.reason);
      case Verb::Expose: return test_class(Call::Kind::EscapeIfInstance, operands, statement.classes);
      case Verb::Trust: return test_class(Call::Kind::EscapeUnlessOfJdk, operands, {});
      case Verb::Return: return give_back(operands[0]);
      case Verb::Throw: out_.add(Flow::Kind::Throw, none, operands[0]); return;
    }
  }

  void give_back(Var source) {
    returns_ = require(result_, "the result is no object");
    out_.give_back(source);
  }

  void stage(Var target) {
    llvm::StringRef kind = class_named("result").name;
    if (!require(kind.consume_front("java/util/stream/") && kind.consume_back("Stream") && kind != "Base",
                 "the result is no stream")) {
      return;
    }
    const Class& head =
        class_named(("java/util/stream/" + (kind.empty() ? "Reference" : kind) + "Pipeline$Head").str());
    out_.make(target, {.type = &head, .exact = true, .stand_in = true, .returned = true});
  }

  void unknown(Reason reason) {
    for (const auto [index, type] : llvm::enumerate(parameters_))
      out_.escape(type ? Var(index) : none, reason);
    if (!result_) return;
    const Var result = out_.new_var();
    out_.share(result, {.type = result_, .may_be_recent = true});
    give_back(result);
  }

  void call(Var target, llvm::StringRef signature, llvm::ArrayRef<Var> arguments, bool among_peers) {
    const auto [owner, member] = signature.split('.');
    const std::size_t open = member.find('(');
    const Class& type = class_named(owner);
    const Method* method = type.declared_method(member.take_front(open), member.substr(open));
    if (!require(method, "no method " + signature)) return;
    const auto fits = [](const Class* parameter, Var argument) { return !parameter == (argument == none); };
    require(std::ranges::equal(types_.of_parameters(*method), arguments, fits),
            "the arguments do not fit " + signature);
    require(target == none || types_.of_result(*method), "the result of " + signature + " is no object");
    emit_call(target, type, *method, arguments, among_peers);
  }

  /// One row serves the streams of objects and of primitives, so a function takes only what it has a use for.
  void apply(Var target, Var function, llvm::ArrayRef<Var> offered) {
    const Class* type = index_of(function) < parameters_.size() ? parameters_[index_of(function)] : nullptr;
    const Method* method = type ? function_of(*type, types_.object) : nullptr;
    if (!method) return void(require(false, "only an argument that is a function can be applied"));
    llvm::SmallVector<Var, 4> arguments = {function};
    for (const auto [index, parameter] : llvm::enumerate(types_.of_parameters(*method).drop_front())) {
      if (parameter && !require(index < offered.size(), "too few arguments for " + type->name)) return;
      arguments.push_back(parameter ? offered[index] : none);
    }
    emit_call(types_.of_result(*method) ? target : none, *type, *method, arguments, false);
  }

  void emit_call(Var target, const Class& named, const Method& method, llvm::ArrayRef<Var> arguments,
                 bool among_peers) {
    out_.call(target, {.kind = method.is_static() ? Call::Kind::Direct : Call::Kind::Virtual,
                       .result_matters = target != none,
                       .among_peers = among_peers,
                       .thrown = thrown_,
                       .place = {&method_, 0},
                       .method = &method,
                       .bound = &named,
                       .arguments = arguments});
  }

  void test_class(Call::Kind kind, llvm::ArrayRef<Var> objects, Words names) {
    llvm::SmallVector<const Class*, 8> classes;
    for (const script::Word name : names) classes.push_back(&class_named(name));
    out_.call(none, {.kind = kind,
                     .result_matters = false,
                     .place = {&method_, 0},
                     .method = &method_,
                     .arguments = objects,
                     .types = out_.keep_all<const Class*>(classes)});
  }

  classfile::Program& program_;
  Types& types_;
  Arena& arena_;
  const Method& method_;
  llvm::ArrayRef<const Class*> parameters_;
  const Class* result_;
  BodyBuilder<Arena> out_;
  llvm::StringMap<Var> locals_;
  Var thrown_ = none;
  bool returns_ = false;
  std::string fault_;
};

}  // namespace

const Field& stream_items() {
  static_assert(script::stream_fields.front() == "items");
  return stream_fields[0];
}

llvm::Expected<const Body*> compile_model(classfile::Program& program, Types& types, Arena& arena,
                                          const Method& method,
                                          llvm::ArrayRef<script::Statement> statements) {
  return ModelCompiler(program, types, arena, method).run(statements);
}

}  // namespace jescape::analysis
