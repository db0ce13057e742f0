#include "analysis/models/models.h"

#include "analysis/models/compiler.h"
#include "analysis/models/table.h"
#include "classfile/publish.h"

namespace jescape::analysis {

const Body* Models::of(const Method& method, Constants constants) {
  if (!method.is_native() && (method.owner->lambda || !is_jdk(*method.owner))) return nullptr;
  const Model& model = *models_.get_or_make(method.id, [&] {
    const Model found = find(method);
    return found.body ? arena_.make<const Model>(found) : &no_model_;
  });
  if ((model.needs_charset & ~constants.one) != 0) return nullptr;
  return (model.needs_false & ~constants.zero) == 0 ? model.body : &unknown(method, Reason::Thread);
}

bool Models::was_asked_for(const Method& method) { return models_[method.id].load() != nullptr; }

Models::Model Models::find(const Method& method) {
  const auto& rows = *rows_.get_or_make(method.owner->id, [&] {
    return arena_.make<llvm::ArrayRef<const ModelRow*>>(arena_.copy(rows_for(*method.owner)));
  });
  const ModelRow* row = row_for(rows, method);
  if (!row) return {method.is_native() ? &unknown(method, Reason::NativeCode) : nullptr};
  const auto body =
      llvm::expectedToOptional(compile_model(program_, types_, arena_, method, row->script.statements()));
  // The row was not written for this JDK.
  if (!body) return {&unknown(method, Reason::MissingClass)};
  Model model{*body};
  if (row->needs_false >= 0) model.needs_false = 1U << row->needs_false;
  if (row->holds == ModelRow::Holds::IfOwnCharset)
    model.needs_charset = 1U << (model.body->parameter_count - 1);
  return model;
}

const Body& Models::unknown(const Method& method, Reason reason) {
  ByReason& bodies = *unknown_.get_or_make(method.id, [&] { return arena_.make<ByReason>(); });
  return *classfile::publish_once(bodies[static_cast<std::size_t>(reason)], [&] {
    const script::Statement statement{.verb = script::Verb::Unknown, .reason = reason};
    return llvm::cantFail(compile_model(program_, types_, arena_, method, statement));
  });
}

}  // namespace jescape::analysis
