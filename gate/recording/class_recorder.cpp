#include "gate/recording/class_recorder.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "classfile/names.h"
#include "gate/recording/marks.h"
#include "gate/recording/promises.h"
#include "gate/rules/method_pattern.h"
#include "ir/functions.h"

namespace jescape::gate {

namespace {

using classfile::Class;
using classfile::Method;

/// Lambdas within lambdas to this depth have a home; a malformed class may make a cycle of them.
constexpr unsigned max_nesting = 64;

/// Obfuscators overload on the return type.
void tell_apart(std::vector<MethodRecord>& methods) {
  std::ranges::stable_sort(
      methods, {}, [](const MethodRecord& method) { return std::tie(method.name, method.parameters); });
  for (auto first = methods.begin(); first != methods.end();) {
    const auto last = std::find_if(first, methods.end(), [&](const MethodRecord& method) {
      return method.name != first->name || method.parameters != first->parameters;
    });
    if (last - first > 1) {
      for (MethodRecord& method : llvm::make_range(first, last)) {
        method.parameters += llvm::utohexstr(hash_text(method.live->descriptor) >> 32);
      }
      std::ranges::sort(first, last, {}, &MethodRecord::parameters);
    }
    first = last;
  }
}

void record_forecast(const alloc_model::MethodForecast& forecast, MethodRecord& record) {
  record.live_forecast = &forecast;
  record.allocates = forecast.allocates;
  record.bytes_per_call = forecast.allocates == alloc_model::Allocates::No ? 0 : forecast.bytes_per_call;
}

/// Where the method is too large or intricate, nothing was found against an object of its own. A call that
/// was too intricate to follow is seldom one that C2 inlines whole.
bool may_pay_off(const analysis::Site& site, const alloc_model::SiteFate& fate) {
  using alloc_model::Obstacle;
  const bool is_untold =
      fate.cause.obstacle == Obstacle::TooComplex || fate.cause.obstacle == Obstacle::MethodTooLarge;
  return fate.fate == alloc_model::Fate::ScalarReplaced || fate.elided_locks > 0 ||
         (is_untold && site.kind != analysis::SiteKind::Call);
}

void record_sites(const analysis::MethodResult& result, const alloc_model::MethodFates& fates,
                  const ir::Function& function, Shapes& shapes, MethodRecord& record) {
  if (result.sites.empty()) return;
  const Allocations allocations(function);
  record.sites.reserve(result.sites.size());
  for (const auto& [site, fate] : llvm::zip_equal(result.sites, fates.sites)) {
    const std::optional<ir::ValueId> value = allocations.at(site.place.bci);
    if (!value) continue;
    llvm::StringRef callee;
    if (site.kind == analysis::SiteKind::Call && function[*value].op == ir::Op::Invoke)
      callee = function[*value].member->name;
    if (site.kind == analysis::SiteKind::Lambda && site.type->lambda)
      callee = site.type->lambda->implementation->name;
    record.sites.push_back(
        {.kind = site.kind,
         .verdict = site.verdict,
         .reason = site.reason,
         .only_when_throwing = site.extent == analysis::Extent::ThrowOnly,
         .pays_off = site.verdict == analysis::Verdict::NoEscape && may_pay_off(site, fate),
         .type = classfile::java_name(*site.type),
         .callee = classfile::to_utf8(callee),
         .shape = shapes.site(*value),
         .live = &site});
  }
  std::ranges::stable_sort(record.sites, {}, [](const SiteRecord& site) {
    return std::tuple(site.kind, std::string_view(site.type), std::string_view(site.callee),
                      site.shape.hash(), site.verdict, site.reason, site.only_when_throwing, site.pays_off);
  });
}

class ClassRecorder {
 public:
  ClassRecorder(const Class& type, ir::Functions& functions) : type_(type), functions_(functions) {}

  RecordedClass record(const Answers& answers) {
    ClassRecord& record = done_.record;
    record.name = classfile::java_name(type_);
    if (is_numbered(record.name))
      record.nest = Nest{.home_class = "", .home = without_numbers(record.name), .context = {}, .traits = {}};
    for (const analysis::MethodResult& result : answers.results) find_lambdas(*result.method);
    record.methods.reserve(answers.results.size());
    for (const auto& [result, forecast, fates] :
         llvm::zip_equal(answers.results, answers.forecasts, answers.fates))
      record_method(result, forecast, fates);
    tell_apart(record.methods);
    find_homes();
    warn_of_idle_marks();
    return std::move(done_);
  }

 private:
  struct LambdaSite {
    const Method* creator = nullptr;
    ir::ValueId value = {};
    unsigned captures = 0;
    TokenSet context = {};
  };

  /// The body of the lambda that the instruction makes, if it is a numbered method of this class.
  const classfile::MemberRef* lambda_body(const ir::Instruction& instruction) const {
    if (instruction.op != ir::Op::InvokeDynamic ||
        instruction.dynamic->kind != classfile::DynamicCall::Kind::Lambda) {
      return nullptr;
    }
    const classfile::MemberRef* body =
        functions_.program().lambda_class(*instruction.dynamic).lambda->implementation;
    return body->owner == type_.name && is_numbered(body->name) ? body : nullptr;
  }

  /// The numbered class, of the same source file, of which the instruction makes or fetches an object.
  llvm::StringRef nested_class(const ir::Instruction& instruction) const {
    llvm::StringRef name;
    if (instruction.op == ir::Op::New) name = instruction.class_operand->name;
    if (instruction.op == ir::Op::GetStatic && instruction.member->name == "INSTANCE")
      name = instruction.member->owner;
    const bool is_related = name.split('$').first == type_.name.split('$').first;
    return is_related && name != type_.name && is_numbered(name) ? name : "";
  }

  void find_lambdas(const Method& method) {
    const ir::Function* function = functions_.of(method);
    if (!function) return;
    for (const auto [value, instruction] : function->instructions.entries()) {
      if (const classfile::MemberRef* body = lambda_body(instruction)) {
        lambdas_.try_emplace(body->name, LambdaSite{&method, value, instruction.operand_count});
      }
    }
  }

  void record_contexts(const ir::Function& function, Shapes& shapes) {
    for (const auto [value, instruction] : function.instructions.entries()) {
      if (const classfile::MemberRef* body = lambda_body(instruction)) {
        LambdaSite& lambda = lambdas_[body->name];
        if (lambda.creator == function.method && lambda.value == value)
          lambda.context = shapes.context(value);
      } else if (const llvm::StringRef name = nested_class(instruction); !name.empty()) {
        Creation& creation = done_.creations.emplace_back();
        creation.class_name = classfile::java_name(functions_.program().find(name));
        creation.nest.context = shapes.context(value);
        creators_.push_back(function.method);
      }
    }
  }

  void record_method(const analysis::MethodResult& result, const alloc_model::MethodForecast& forecast,
                     const alloc_model::MethodFates& fates) {
    const Method& method = *result.method;
    const ir::Function* function = functions_.of(method);
    if (!function) return;
    if (function->is_outline)
      done_.warnings.push_back(classfile::qualified_name(method) +
                               " is too intricate to be judged; split it");
    MethodRecord& record = done_.record.methods.emplace_back();
    record.live = &method;
    record.name = classfile::to_utf8(method.name);
    record.parameters = parameters_of(method);
    record.live_captures = lambdas_.lookup(method.name).captures;
    Shapes shapes(*function, record.live_captures);
    record.is_benchmark = is_benchmark(method);
    record.body = shapes.body();
    record.effects = shapes.effects();
    if (is_numbered(method.name)) shapes.add_traits(record.nest.emplace().traits);
    if (done_.record.nest && !method.is_constructor()) shapes.add_traits(done_.record.nest->traits);
    record_forecast(forecast, record);
    record_sites(result, fates, *function, shapes, record);
    record_contexts(*function, shapes);
    record_promises(result, record);
  }

  void record_promises(const analysis::MethodResult& result, MethodRecord& record) {
    PromiseCheck check = check_no_escape(result, functions_);
    record.promises_no_allocation = is_marked_no_allocation(*result.method);
    record.broken_promises = std::move(check.broken);
    done_.promise_count += check.checked + (record.promises_no_allocation ? 1 : 0);
    if (check.has_misplaced) warn_of_no_escape(*result.method);
  }

  void find_homes() {
    llvm::DenseMap<const Method*, const MethodRecord*> records;
    for (const MethodRecord& method : done_.record.methods) records[method.live] = &method;
    const auto home_of = [&](const Method* method) {
      for (unsigned depth = 0; depth < max_nesting && lambdas_.contains(method->name); ++depth) {
        method = lambdas_[method->name].creator;
      }
      // Each constructor has a copy of the fields' initialisers.
      const MethodRecord& home = *records[method];
      return home.nest || method->is_constructor() ? without_numbers(home.name) : home.key();
    };
    for (MethodRecord& method : done_.record.methods) {
      if (!method.nest) continue;
      method.nest->home = home_of(method.live);
      method.nest->context = lambdas_.lookup(method.live->name).context;
    }
    for (const auto& [creation, creator] : llvm::zip_equal(done_.creations, creators_)) {
      creation.nest.home_class = done_.record.name;
      creation.nest.home = home_of(creator);
    }
  }

  void warn_of_no_escape(const classfile::Member& member) {
    done_.warnings.push_back(
        classfile::qualified_name(member) +
        ": a @NoEscape is not checked, as it is on neither a local variable nor a `new`");
  }

  void warn_of_idle_marks() {
    for (const classfile::Field& field : type_.fields) {
      if (!field.has(classfile::access::synthetic) && has_no_escape_in_signature(field))
        warn_of_no_escape(field);
    }
    for (const Method& method : type_.methods) {
      if (method.has(classfile::access::synthetic)) continue;
      if (has_no_escape_in_signature(method)) warn_of_no_escape(method);
      if (method.bytecode.empty() && is_marked_no_allocation(method)) {
        done_.warnings.push_back(
            classfile::qualified_name(method) +
            ": @NoAllocation is not checked on a method with no code; mark its implementations");
      }
    }
  }

  const Class& type_;
  ir::Functions& functions_;
  RecordedClass done_;
  /// By the name of the body.
  llvm::DenseMap<llvm::StringRef, LambdaSite> lambdas_;
  /// Parallel to the creations.
  std::vector<const Method*> creators_;
};

}  // namespace

bool is_compiler_plumbing(const Method& method) {
  if (!method.has(classfile::access::synthetic)) return false;
  return method.has(classfile::access::bridge) || method.is_constructor() ||
         method.name.starts_with("access$") || method.name.starts_with("$SWITCH_TABLE$") ||
         llvm::is_contained({"$values", "$deserializeLambda$", "$jacocoInit"}, method.name);
}

RecordedClass record_class(const Class& type, const Answers& answers, ir::Functions& functions) {
  return ClassRecorder(type, functions).record(answers);
}

}  // namespace jescape::gate
