#include "classfile/loading/lambda_shape.h"

#include <llvm/ADT/STLExtras.h>

#include "classfile/descriptor.h"

namespace jescape::classfile {
namespace {

using Kind = Constant::Kind;
using Names = llvm::SmallVectorImpl<llvm::StringRef>;

constexpr std::int64_t serializable_flag = 1, markers_flag = 2, bridges_flag = 4;
constexpr std::size_t max_parameters = 255;

const Constant* take(llvm::ArrayRef<Constant>& arguments, Kind kind) {
  if (arguments.empty() || arguments.front().kind != kind) return nullptr;
  const Constant* first = arguments.data();
  arguments = arguments.drop_front();
  return first;
}

void add_once(Names& names, llvm::StringRef name) {
  if (!llvm::is_contained(names, name)) names.push_back(name);
}

/// Takes a count, and that many constants.
bool take_list(llvm::ArrayRef<Constant>& arguments, Kind kind, Names& texts) {
  const Constant* count = take(arguments, Kind::Int);
  if (!count || count->bits < 0) return false;
  for (std::int64_t left = count->bits; left > 0; --left) {
    const Constant* item = take(arguments, kind);
    if (!item) return false;
    add_once(texts, item->text);
  }
  return true;
}

bool take_alternative_arguments(llvm::ArrayRef<Constant>& arguments, LambdaShape& shape) {
  const Constant* flags = take(arguments, Kind::Int);
  if (!flags) return false;
  if ((flags->bits & markers_flag) && !take_list(arguments, Kind::Class, shape.interfaces)) return false;
  if (flags->bits & serializable_flag) add_once(shape.interfaces, "java/io/Serializable");
  return !(flags->bits & bridges_flag) || take_list(arguments, Kind::MethodType, shape.descriptors);
}

bool arities_agree(const LambdaShape& shape) {
  const auto arity = [](llvm::StringRef descriptor) { return parameter_types(descriptor).size(); };
  const Lambda& lambda = shape.lambda;
  const bool has_receiver =
      lambda.kind != HandleKind::InvokeStatic && lambda.kind != HandleKind::NewInvokeSpecial;
  const std::size_t passed = arity(lambda.instantiated_descriptor);
  const std::size_t taken = arity(lambda.implementation->descriptor) + (has_receiver ? 1 : 0);
  return taken <= max_parameters && arity(lambda.call->descriptor) + passed == taken &&
         llvm::all_of(shape.descriptors,
                      [&](llvm::StringRef descriptor) { return arity(descriptor) == passed; });
}

}  // namespace

std::optional<LambdaShape> lambda_shape(const DynamicCall& call) {
  if (call.bootstrap->owner != "java/lang/invoke/LambdaMetafactory") return std::nullopt;
  llvm::ArrayRef<Constant> arguments = call.arguments;
  const Constant* erased = take(arguments, Kind::MethodType);
  const Constant* handle = take(arguments, Kind::MethodHandle);
  const Constant* instantiated = take(arguments, Kind::MethodType);
  const llvm::StringRef made = return_type(call.descriptor);
  if (!erased || !handle || !instantiated || handle->handle_kind < HandleKind::InvokeVirtual ||
      made.front() != 'L') {
    return std::nullopt;
  }

  LambdaShape shape;
  shape.lambda = {&call, handle->handle_kind, handle->member, instantiated->text};
  shape.interfaces.push_back(made.drop_front().drop_back());
  shape.descriptors.push_back(erased->text);
  const bool understood = call.bootstrap->name == "altMetafactory"
                              ? take_alternative_arguments(arguments, shape)
                              : call.bootstrap->name == "metafactory";
  if (!understood || !arities_agree(shape)) return std::nullopt;
  return shape;
}

}  // namespace jescape::classfile
