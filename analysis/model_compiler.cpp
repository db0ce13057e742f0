// Turns the script of a model into a Body for one method.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "analysis/body_builder.h"
#include "analysis/model_table.h"
#include "analysis/types.h"
#include "classfile/descriptor.h"

namespace jescape::analysis {
namespace {

using Words = llvm::ArrayRef<llvm::StringRef>;

/// The made-up fields: the elements of a stream, and all else that it keeps alive.
const Field stream_items;
const Field stream_parts;

Reason reason_named(llvm::StringRef name) {
  auto reason = Reason::Budget;
  while (reason != Reason::None && name_of(reason) != name) reason = Reason(static_cast<int>(reason) - 1);
  assert(reason != Reason::None);
  return reason;
}

/// The one abstract method of a functional interface.
const Method* function_of(const Class& type, const Class& object) {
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
        method_(method),
        parameters_(types.of_parameters(method)),
        result_(types.of_result(method)),
        out_(arena, &method, parameters_.size()) {}

  std::optional<Body> run(llvm::StringRef script) {
    for (const llvm::StringRef statement : llvm::split(script, ',')) {
      llvm::SmallVector<llvm::StringRef, 8> words;
      statement.split(words, ' ', -1, false);
      if (words.size() > 2 && words[1] == "=") {
        assign(words[0], Words(words).drop_front(2));
      } else if (!words.empty()) {
        command(none, words);
      }
    }
    return lacks_member_ ? std::nullopt : std::optional(out_.finish());
  }

 private:
  Var var(llvm::StringRef name) {
    std::size_t index = parameters_.size() - 1;
    if (name == "last" || (name.starts_with("a") && !name.drop_front().getAsInteger(10, index))) {
      return index < parameters_.size() && parameters_[index] ? index : none;
    }
    if (name == "_") return none;
    const auto [entry, is_new] = locals_.try_emplace(name);
    return is_new ? entry->second = out_.new_var() : entry->second;
  }

  const Field& field_named(llvm::StringRef name) {
    if (name == "items") return stream_items;
    if (name == "parts") return stream_parts;
    if (name == "[]") return array_elements;
    if (name == "*") return any_field;
    const auto [owner, member] = name.split('#');
    for (const Field& field : program_.find(owner).fields) {
      if (field.name == member) return field;
    }
    lacks_member_ = true;
    return any_field;
  }

  void assign(llvm::StringRef target, Words value) {
    if (const auto [base, field] = target.split('.'); !field.empty()) {
      return out_.store(var(base), field_named(field), var(value[0]));
    }
    command(var(target), value);
  }

  void command(Var target, Words words) {
    const llvm::StringRef verb = words[0];
    if (verb == "new" || verb == "some") {
      const Class* type = words[1] == "result" ? result_ : &program_.find(words[1]);
      if (type) out_.make(target, {.type = type, .exact = verb == "new", .returned = true});
    } else if (verb == "stage") {
      stage(target);
    } else if (verb == "shared") {
      if (const Class* type = words.size() > 1 ? &program_.find(words[1]) : result_)
        out_.share(target, {type});
    } else if (verb == "clone") {
      out_.add(Flow::Kind::Clone, target, var(words[1]));
    } else if (verb == "call" || verb == "peers") {
      among_peers_ = verb == "peers";
      call(target, words[1], words.drop_front(2));
    } else if (verb == "apply") {
      apply(target, words[1], words.drop_front(2));
    } else if (verb == "catch") {
      thrown_ = var(words[1]);
    } else if (verb == "escape") {
      out_.escape(var(words[1]), reason_named(words[2]));
    } else if (verb == "unknown") {
      unknown(reason_named(words[1]));
    } else if (verb == "trust") {
      test_class(Call::Kind::EscapeUnlessOfJdk, {var(words[1]), var(words[2])}, {});
    } else if (verb == "expose") {
      test_class(Call::Kind::EscapeIfInstance, var(words[1]), words.drop_front(2));
    } else if (verb == "return") {
      if (result_) out_.give_back(var(words[1]));
    } else if (const auto [base, field] = verb.split('.'); !field.empty()) {
      out_.load(target, var(base), field_named(field));
    } else {
      out_.copy(target, var(verb));
    }
  }

  void stage(Var target) {
    llvm::StringRef kind = result_ ? result_->name : "";
    lacks_member_ |=
        !kind.consume_front("java/util/stream/") || !kind.consume_back("Stream") || kind == "Base";
    if (lacks_member_) return;
    const Class& head =
        program_.find(("java/util/stream/" + (kind.empty() ? "Reference" : kind) + "Pipeline$Head").str());
    out_.make(target, {.type = &head, .exact = true, .stand_in = true, .returned = true});
  }

  void unknown(Reason reason) {
    for (const auto [index, type] : llvm::enumerate(parameters_)) out_.escape(type ? index : none, reason);
    if (!result_) return;
    const Var result = out_.new_var();
    out_.share(result, {.type = result_, .may_be_recent = true});
    out_.give_back(result);
  }

  void call(Var target, llvm::StringRef signature, Words arguments) {
    const auto [owner, member] = signature.split('.');
    const std::size_t open = member.find('(');
    const Class& type = program_.find(owner);
    llvm::SmallVector<Var, 4> vars;
    for (const llvm::StringRef argument : arguments) vars.push_back(var(argument));
    emit_call(target, type, type.declared_method(member.take_front(open), member.drop_front(open)), vars);
  }

  void apply(Var target, llvm::StringRef function, Words arguments) {
    const Var receiver = var(function);
    if (receiver == none) return;
    const Class& type = *parameters_[receiver];
    const Method* method = function_of(type, types_.object);
    llvm::SmallVector<Var, 4> vars = {receiver};
    for (const llvm::StringRef parameter : classfile::parameter_types(method ? method->descriptor : "()V")) {
      const std::size_t next = vars.size() - 1;
      vars.push_back(classfile::is_reference_type(parameter) && next < arguments.size() ? var(arguments[next])
                                                                                        : none);
    }
    emit_call(target, type, method, vars);
  }

  void emit_call(Var target, const Class& named, const Method* method, llvm::ArrayRef<Var> arguments) {
    lacks_member_ |= !method;
    if (!method) return;
    assert(arguments.size() == types_.of_parameters(*method).size());
    if (!types_.of_result(*method)) target = none;
    out_.call(target, {.kind = method->is_static() ? Call::Kind::Direct : Call::Kind::Virtual,
                       .result_matters = target != none,
                       .among_peers = std::exchange(among_peers_, false),
                       .thrown = thrown_,
                       .place = {&method_, 0},
                       .method = method,
                       .bound = &named,
                       .arguments = arguments});
  }

  void test_class(Call::Kind kind, llvm::ArrayRef<Var> objects, Words names) {
    llvm::SmallVector<const Class*, 8> classes;
    for (const llvm::StringRef name : names) classes.push_back(&program_.find(name));
    out_.call(none, {.kind = kind,
                     .result_matters = false,
                     .place = {&method_, 0},
                     .method = &method_,
                     .arguments = objects,
                     .types = out_.keep_all<const Class*>(classes)});
  }

  classfile::Program& program_;
  Types& types_;
  const Method& method_;
  llvm::ArrayRef<const Class*> parameters_;
  const Class* result_;
  BodyBuilder<Arena> out_;
  llvm::StringMap<Var> locals_;
  Var thrown_ = none;
  bool among_peers_ = false;
  bool lacks_member_ = false;
};

}  // namespace

const Body* compile_model(classfile::Program& program, Types& types, Arena& arena, const Method& method,
                          llvm::StringRef script) {
  const std::optional<Body> body = ModelCompiler(program, types, arena, method).run(script);
  return body ? arena.make<Body>(*body) : nullptr;
}

}  // namespace jescape::analysis
