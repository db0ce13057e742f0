#include <cmath>

#include "gate/baseline/baseline.h"
#include "gate/baseline/words.h"

namespace jescape::gate {

namespace {

using words::encode_bits;
using words::encode_name;
using words::encode_tokens;

/// `.Key` for a type of the class's own package.
std::string type_word(llvm::StringRef type, llvm::StringRef package) {
  llvm::StringRef rest = type;
  return encode_name(!package.empty() && rest.consume_front(package) && rest.starts_with(".") ? rest : type);
}

void write_nest(const std::optional<Nest>& nest, llvm::raw_ostream& out) {
  if (!nest) return;
  out << " in=" << encode_name(nest->home_class) << '#' << encode_name(nest->home);
  out << " like=" << encode_tokens(nest->context) << '.' << encode_tokens(nest->traits);
}

void write_site(const SiteRecord& site, llvm::StringRef package, llvm::raw_ostream& out) {
  out << "    " << name_of(site.kind) << ' ' << type_word(site.type, package) << ' ' << name_of(site.verdict);
  if (site.reason != analysis::Reason::None) out << '[' << name_of(site.reason) << ']';
  if (site.only_when_throwing) out << " throw-only";
  if (site.pays_off) out << " pays-off";
  if (!site.callee.empty()) out << " of=" << encode_name(site.callee);
  out << " ~" << encode_bits(site.shape.arguments, token_bits) << '.' << encode_tokens(site.shape.inputs)
      << '.' << encode_tokens(site.shape.uses) << '\n';
}

/// `.Key#find(int)`, for a type or for a method.
std::string member_word(llvm::StringRef name, llvm::StringRef package) {
  const auto [type, method] = name.split('#');
  return type_word(type, package) + (name.contains('#') ? "#" + encode_name(method) : "");
}

void write_cost(const CostRecord& cost, llvm::StringRef package, llvm::raw_ostream& out) {
  out << "    cost " << name_of(cost.kind) << ' ' << member_word(cost.name, package);
  if (!cost.is_call()) out << (cost.is_exact ? " bytes=" : " about=") << cost.bytes;
  if (cost.instructions != 1) out << " places=" << cost.instructions;
  if (cost.times != once) out << " times=" << std::llround(cost.times.least);
  if (cost.times.most != cost.times.least) out << ".." << std::llround(cost.times.most);
  if (cost.bypasses.tests != 0) out << " bypasses=" << cost.bypasses.tests << '/' << cost.bypasses.ends;
  if (cost.certainty != alloc_model::Certainty::Known) out << ' ' << name_of(cost.certainty);
  out << '\n';
}

void write_method(const MethodRecord& method, llvm::StringRef package, llvm::raw_ostream& out) {
  out << "  " << encode_name(method.key()) << ' ' << name_of(method.allocates);
  if (method.allocation_count != 0) {
    out << " objects=" << method.allocation_count << '~' << encode_tokens(method.allocated_types);
  }
  if (method.bytes_per_call.value_or(0) != 0) out << " bytes=" << *method.bytes_per_call;
  if (method.promises_no_allocation) out << " @NoAllocation";
  if (method.is_benchmark) out << " @Benchmark";
  if (method.is_outline) out << " outline";
  write_nest(method.nest, out);
  out << " ~" << encode_bits(method.body, body_bits) << '.' << encode_bits(method.effects, effect_bits)
      << '\n';
  for (const CostRecord& cost : method.costs) write_cost(cost, package, out);
  for (const SiteRecord& site : method.sites) write_site(site, package, out);
  for (const BrokenPromise& promise : method.broken_promises) {
    out << "    @NoEscape " << type_word(promise.type, package) << ' '
        << (promise.verdict ? name_of(*promise.verdict) : "unproven") << '\n';
  }
}

}  // namespace

void write_baseline(const Snapshot& snapshot, llvm::raw_ostream& out) {
  const Conditions& conditions = snapshot.conditions;
  out << words::magic << ' ' << (snapshot.has_costs ? baseline_format : 1) << '\n';
  out << "# Written by `jescape baseline`, which also renews it. What follows ~ and like= identifies code.\n";
  out << "analysis " << encode_name(conditions.analysis) << '\n';
  out << "jdk " << conditions.jdk_feature << ' ' << encode_name(conditions.jdk_version) << '\n';
  out << "world " << (conditions.closed_world ? "closed" : "open") << '\n';
  if (!conditions.jvm.empty()) out << "jvm " << conditions.jvm << '\n';
  for (const HiddenCopy& copy : snapshot.hidden_copies)
    out << "hidden " << encode_name(copy.name) << ' ' << copy.checksum << '\n';
  for (const ClassRecord& type : snapshot.classes) {
    out << "\nclass " << encode_name(type.name);
    write_nest(type.nest, out);
    out << '\n';
    for (const MethodRecord& method : type.methods) write_method(method, type.package(), out);
  }
  for (const Dispatch& dispatch : snapshot.dispatches) {
    out << "\nvirtual " << member_word(dispatch.name, "") << '\n';
    for (const std::string& target : dispatch.targets)
      out << "  runs " << member_word(target, dispatch.package()) << '\n';
  }
  out << "\nend\n";
}

}  // namespace jescape::gate
