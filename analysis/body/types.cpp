#include "analysis/body/types.h"

#include "analysis/body/jdk_facts.h"
#include "classfile/descriptor.h"
#include "classfile/hierarchy.h"

namespace jescape::analysis {

namespace {

/// The two children of a plain tree stay apart.
constexpr std::size_t min_merged_links = 3;

}  // namespace

const Field array_elements;
const Field any_field;

Types::Types(classfile::Program& program, Arena& arena)
    : object(program.find(jdk::object_class)),
      string(program.find(jdk::string_class)),
      string_contents(jdk::contents_of(string)),
      to_string(object.declared_method("toString", "()Ljava/lang/String;")),
      hash_code(object.declared_method("hashCode", "()I")),
      equals(object.declared_method("equals", "(Ljava/lang/Object;)Z")),
      finalize(object.declared_method("finalize", "()V")),
      program_(program),
      thread_(program.find(jdk::thread_class)),
      reference_(program.find(jdk::reference_class)),
      arena_(arena) {}

const Class& Types::of_field(const Field& field, const Class& holder) {
  if (field.owner)
    return *field_types_.get_or_make(field.id, [&] { return program_.type_of(field.descriptor); });
  if (&holder == &string && string_contents) return of_field(*string_contents, holder);
  return &field == &array_elements && holder.element ? *holder.element : object;
}

const Class* Types::of_result(const Method& method) {
  return result_types_.get_or_make(
      method.id, [&] { return program_.type_of(classfile::return_type(method.descriptor)); });
}

llvm::ArrayRef<const Class*> Types::of_parameters(const Method& method) {
  return *parameter_types_.get_or_make(method.id, [&] {
    llvm::SmallVector<const Class*, 8> types;
    if (!method.is_static()) types.push_back(method.owner);
    for (const llvm::StringRef type : classfile::parameter_types(method.descriptor))
      types.push_back(program_.type_of(type));
    return arena_.make<llvm::ArrayRef<const Class*>>(arena_.copy(types));
  });
}

bool Types::is_link(const Field& field) {
  return !field.is_static() && field.descriptor.front() == 'L' &&
         field.descriptor.drop_front().drop_back() == field.owner->name;
}

const Class* Types::linked_family(const Class& type) {
  const Class* family = families_.get_or_make(type.id, [&] {
    const Class* topmost = &object;
    for (const Class* at = &type; at; at = at->super) {
      if (llvm::any_of(at->fields, is_link)) topmost = at;
    }
    return topmost;
  });
  return family == &object ? nullptr : family;
}

const Field& Types::merged_link(const Field& field) {
  return *links_.get_or_make(field.id, [&] {
    if (!is_link(field)) return &field;
    std::size_t count = 0;
    for (const Class* at = field.owner; at; at = at->super) count += llvm::count_if(at->fields, is_link);
    const bool is_merged = count >= (is_java_api(*field.owner) ? 2 : min_merged_links);
    return is_merged ? &*llvm::find_if(linked_family(*field.owner)->fields, is_link) : &field;
  });
}

bool Types::may_have(const Class& type, bool exact, const Field& field) const {
  if (is_primitive_array(type)) return false;
  if (field.owner) return may_pass_cast(type, exact, *field.owner);
  if (&field != &array_elements || type.is_array()) return true;
  return !exact && (&type == &object || type.is_missing() || type.name == jdk::serializable_class ||
                    type.name == jdk::cloneable_class);
}

Reason Types::escape_at_birth(const Class& type) const {
  if (type.has_finalizer) return Reason::Finalizer;
  if (type.incomplete && !type.is_array() && !type.lambda) return Reason::MissingClass;
  if (classfile::is_subtype(type, thread_)) return Reason::Thread;
  return classfile::is_subtype(type, reference_) ? Reason::Reference : Reason::None;
}

bool has_no_subtypes(const Class& type) {
  const Class* innermost = &type;
  while (innermost->element) innermost = innermost->element;
  return innermost->is_array() || innermost->is_final();
}

bool may_pass_cast(const Class& type, bool exact, const Class& target) {
  if (&type == &target) return true;
  return exact ? classfile::may_be_instance(type, target) : classfile::may_overlap(type, target);
}

}  // namespace jescape::analysis
