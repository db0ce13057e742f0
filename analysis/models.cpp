#include "analysis/models.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>

#include "analysis/model_table.h"
#include "classfile/publish.h"

namespace jescape::analysis {
namespace {

/// Not llvm::GlobPattern, to which the `[` of a descriptor opens a set.
bool matches(llvm::StringRef pattern, llvm::StringRef text) {
  const std::size_t star = pattern.find('*');
  if (star == llvm::StringRef::npos) return pattern == text;
  if (!text.consume_front(pattern.take_front(star))) return false;
  for (std::size_t skipped = 0; skipped <= text.size(); ++skipped) {
    if (matches(pattern.drop_front(star + 1), text.drop_front(skipped))) return true;
  }
  return false;
}

using Rows = llvm::SmallVector<const ModelRow*, 4>;

Rows rows_for(const Class& type) {
  Rows rows;
  const auto names_it = [&](llvm::StringRef pattern) { return matches(pattern, type.name); };
  const char* tried = nullptr;
  bool is_named = false;
  for (const ModelRow& row : model_table()) {
    if (row.spares_reading && type.origin != classfile::Origin::Jdk) continue;
    if (std::exchange(tried, row.classes) != row.classes)
      is_named = llvm::any_of(llvm::split(row.classes, ' '), names_it);
    if (is_named) rows.push_back(&row);
  }
  return rows;
}

}  // namespace

const Body* Models::of(const Method& method, Constants constants) {
  if (!method.is_native() && (method.owner->lambda || !is_jdk(*method.owner))) return nullptr;
  const Model& model = *models_.get_or_make(method.id, [&] {
    const Model found = find(method);
    return found.body ? arena_.make<const Model>(found) : &no_model_;
  });
  return (model.needs_false & ~constants.zero) == 0 ? model.body : &unknown(method, Reason::Thread);
}

Models::Model Models::find(const Method& method) {
  const auto& rows = *rows_.get_or_make(method.owner->id, [&] {
    return arena_.make<llvm::ArrayRef<const ModelRow*>>(arena_.copy(rows_for(*method.owner)));
  });
  const llvm::SmallString<128> signature{method.name, method.descriptor};
  const auto names_it = [&](llvm::StringRef pattern) {
    return matches(pattern, pattern.contains('(') ? signature.str() : method.name);
  };
  for (const ModelRow* row : rows) {
    if (llvm::none_of(llvm::split(row->methods, ' '), names_it)) continue;
    const Body* body = compile_model(program_, types_, arena_, method, row->script);
    if (!body) return {&unknown(method, Reason::MissingClass)};
    return {body, static_cast<std::uint16_t>(row->needs_false < 0 ? 0 : 1U << row->needs_false)};
  }
  return {method.is_native() ? &unknown(method, Reason::NativeCode) : nullptr};
}

const Body& Models::unknown(const Method& method, Reason reason) {
  ByReason& bodies = *unknown_.get_or_make(method.id, [&] { return arena_.make<ByReason>(); });
  return *classfile::publish_once(bodies[static_cast<std::size_t>(reason)], [&] {
    return compile_model(program_, types_, arena_, method, ("unknown " + name_of(reason)).str());
  });
}

}  // namespace jescape::analysis
