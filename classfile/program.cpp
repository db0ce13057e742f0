#include "classfile/program.h"

#include <llvm/ADT/SmallString.h>

#include <array>

#include "classfile/descriptor.h"
#include "classfile/files/class_path.h"
#include "classfile/files/collector.h"
#include "classfile/files/jdk/jdk_home.h"
#include "classfile/linking/resolution.h"
#include "classfile/linking/subtypes.h"
#include "classfile/loading/class_loader.h"
#include "classfile/loading/class_parser.h"
#include "classfile/names.h"
#include "support/error.h"
#include "support/parallel.h"

namespace jescape::classfile {
namespace {

/// Classes that are loaded on first use.
struct ClassList {
  std::once_flag once;
  std::vector<const Class*> classes;
};

void sort_by_name(std::vector<const Class*>& classes) {
  llvm::sort(classes, [](const Class* left, const Class* right) { return left->name < right->name; });
}

void keep_readable(std::vector<const Class*>& classes) {
  std::erase_if(classes, [](const Class* type) { return type->kind != ClassKind::Ordinary; });
  sort_by_name(classes);
}

/// A JDK's Object is compiled for that JDK, which tells its version even without a `release` file.
llvm::Expected<JdkInfo> describe_jdk(const JdkFiles& files, Catalog& catalog) {
  const Entry* object = catalog.find_in_jdk("java/lang/Object");
  if (!object)
    return make_error(files.paths.front() + ": not a JDK's classes: java.lang.Object is not among them");
  JdkInfo info{files.home, 0, files.version};
  auto content = catalog.read(*object);
  llvm::Error error = !content
                          ? content.takeError()
                          : visit_class_header(*content, [&](const ClassHeader& header, const ConstantPool&) {
                              info.feature = java_release(header.major_version);
                            });
  if (error) return in_context(object->location(), std::move(error));
  if (info.version.empty()) info.version = std::to_string(info.feature);
  return info;
}

template <typename M>
const M* resolve(Program& program, const MemberRef& ref,
                 const M* (*look_up)(const Class&, const Signature&)) {
  if (ref.is_resolved.load(std::memory_order_acquire))
    return static_cast<const M*>(ref.resolved.load(std::memory_order_relaxed));
  const M* member = look_up(program.owner_of(ref), Signature(ref.name, ref.descriptor));
  ref.resolved.store(member, std::memory_order_relaxed);
  ref.is_resolved.store(true, std::memory_order_release);
  return member;
}

}  // namespace

struct Program::State {
  Catalog catalog;
  JdkInfo jdk;
  std::optional<ClassLoader> loader;
  std::optional<Subtypes> subtypes;
  std::mutex packages_mutex;
  llvm::StringMap<ClassList> packages;
  std::array<ClassList, 3> origins;
};

Program::Program(std::unique_ptr<State> state) : state_(std::move(state)) { state_->subtypes.emplace(*this); }
Program::~Program() = default;

llvm::Expected<std::unique_ptr<Program>> Program::open(const ProgramOptions& options) {
  auto state = std::make_unique<State>();
  auto jdk_files = find_jdk(options.jdk_home);
  if (!jdk_files) return jdk_files.takeError();
  if (auto error = Collector(state->catalog, 0).add_jdk(jdk_files->paths)) return error;
  if (auto error = describe_jdk(*jdk_files, state->catalog).moveInto(state->jdk)) return error;
  auto class_path = expand_class_path(options.classpath);
  if (!class_path) return class_path.takeError();
  Collector collector(state->catalog, state->jdk.feature);
  if (auto error = collector.add_inputs(options.inputs)) return error;
  collector.add_class_path(*class_path);
  state->catalog.finish();
  state->loader.emplace(state->catalog);
  return std::unique_ptr<Program>(new Program(std::move(state)));
}

const JdkInfo& Program::jdk() const { return state_->jdk; }
const Catalog& Program::catalog() const { return state_->catalog; }
Subtypes& Program::subtypes() { return *state_->subtypes; }
llvm::ArrayRef<llvm::StringRef> Program::input_names() const { return state_->catalog.input_names(); }
std::vector<std::string> Program::warnings() const { return state_->catalog.warnings(); }

llvm::Expected<std::vector<const Class*>> Program::load_inputs(llvm::ArrayRef<llvm::StringRef> names) {
  std::vector<const Class*> classes(names.size());
  parallel_for(names.size(), [&](std::size_t index) { classes[index] = &find(names[index]); });
  std::erase_if(classes, [](const Class* type) { return LoadedClass::of(*type).is_stray; });
  for (const Class* type : classes) {
    if (type->kind == ClassKind::Ordinary) continue;
    const llvm::StringRef problem = LoadedClass::of(*type).problem;
    return make_error(location_of(*type) + ": " +
                      (problem.empty() ? "no readable class has this name" : problem));
  }
  return classes;
}

std::string Program::location_of(const Class& type) const {
  const Entry* entry = LoadedClass::of(type).entry;
  return entry ? entry->location() : java_name(type);
}

const Class& Program::find(llvm::StringRef name) { return state_->loader->find(name); }

const Class* Program::type_of(llvm::StringRef descriptor) {
  if (!is_reference_type(descriptor)) return nullptr;
  return &find(descriptor.front() == '[' ? descriptor : descriptor.drop_front().drop_back());
}

const Class& Program::array_of(const Class& element) {
  return *publish_once(LoadedClass::of(element).array, [&] {
    const bool nested = element.is_array();
    return &find(llvm::SmallString<128>({nested ? "[" : "[L", element.name, nested ? "" : ";"}));
  });
}

const Class& Program::lambda_class(const DynamicCall& call) {
  return *publish_once(call.lambda_class, [&] { return &state_->loader->make_lambda_class(call); });
}

const Class& Program::owner_of(const MemberRef& ref) {
  return *publish_once(ref.resolved_owner, [&] { return &find(ref.owner); });
}

const Field* Program::resolve_field(const MemberRef& ref) { return resolve(*this, ref, look_up_field); }
const Method* Program::resolve_method(const MemberRef& ref) { return resolve(*this, ref, look_up_method); }

llvm::ArrayRef<const Class*> Program::classes_in_package(llvm::StringRef package) {
  std::unique_lock lock(state_->packages_mutex);
  ClassList& list = state_->packages[package];
  lock.unlock();
  std::call_once(list.once, [&] {
    for (const Entry* entry : state_->catalog.entries_in(package)) list.classes.push_back(&find(entry->name));
    keep_readable(list.classes);
  });
  return list.classes;
}

llvm::ArrayRef<const Class*> Program::classes_of(Origin origin) {
  ClassList& list = state_->origins[static_cast<int>(origin)];
  std::call_once(list.once, [&] {
    const std::vector<const Entry*> entries = state_->catalog.entries_of(origin);
    list.classes.resize(entries.size());
    parallel_for(entries.size(),
                 [&](std::size_t index) { list.classes[index] = &find(entries[index]->name); });
    keep_readable(list.classes);
  });
  return list.classes;
}

std::vector<const Class*> Program::missing_classes() const {
  std::vector<const Class*> missing = state_->loader->missing_classes();
  sort_by_name(missing);
  return missing;
}

}  // namespace jescape::classfile
