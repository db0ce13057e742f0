#include "ir/functions.h"

#include "classfile/names.h"
#include "ir/draft.h"
#include "support/error.h"

namespace jescape::ir {
namespace {

/// Stands in the table for a method whose code is malformed.
constexpr Function malformed;

thread_local Draft thread_draft;

bool has_code(const classfile::Method& method) { return !method.bytecode.empty() || method.owner->lambda; }

const Function* build_whole(Draft& draft) {
  if (draft.method->owner->lambda) return write_lambda_body(draft) ? finish(draft) : nullptr;
  if (!find_blocks(draft) || !find_loops(draft)) return nullptr;
  find_throwing_blocks(draft);
  return translate_bytecode(draft) && resolve_locals(draft) ? finish(draft) : nullptr;
}

const Function* build(Draft& draft) {
  const Function* whole = build_whole(draft);
  if (whole || !draft.is_too_intricate()) return whole;
  draft.reset(*draft.method, *draft.program, *draft.arena);
  Function* outline = write_outline(draft) ? finish(draft) : nullptr;
  if (outline) outline->is_outline = true;
  return outline;
}

}  // namespace

const Function* Functions::of(const classfile::Method& method) {
  if (!has_code(method)) return nullptr;
  const Function* function = built_.get_or_make(method.id, [&] {
    thread_draft.reset(method, program_, arena_);
    const Function* made = build(thread_draft);
    return made ? made : &malformed;
  });
  return function == &malformed ? nullptr : function;
}

std::vector<LocalStore> Functions::local_stores(const classfile::Method& method) {
  std::vector<LocalStore> stores;
  if (!of(method)) return stores;
  thread_draft.reset(method, program_, arena_);
  thread_draft.local_stores = &stores;
  build(thread_draft);
  return stores;
}

llvm::Error Functions::check(const classfile::Method& method) {
  if (!has_code(method) || of(method)) return llvm::Error::success();
  // Failures are rare, so their causes are found again instead of being kept.
  thread_draft.reset(method, program_, arena_);
  build(thread_draft);
  const classfile::Class& file = method.owner->lambda ? *method.owner->lambda->call->host : *method.owner;
  return make_error(program_.location_of(file) + ": malformed code in " + classfile::to_utf8(method.name) +
                    classfile::to_utf8(method.descriptor) + ": " + thread_draft.error);
}

}  // namespace jescape::ir
