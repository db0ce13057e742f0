#include "alloc-model/forecast/compiler.h"

#include "alloc-model/forecast/interpreter/machine.h"

namespace jescape::alloc_model::forecasting {
namespace {

/// A machine keeps the memory of its largest run, so one that has run a huge method is not used again.
bool is_modest(const Method& root) { return root.bytecode.size() < 4000; }

}  // namespace

Compiler::Compiler(Knowledge& knowledge, const Profile& profile)
    : knowledge_(knowledge),
      profile_(profile),
      statics_(std::make_shared<Statics>(
          knowledge, [this](const Method& initializer, unsigned level, llvm::function_ref<void(Values)> use) {
            std::unique_ptr<Machine> machine = borrow();
            if (const std::optional<Values> cells = machine->initialize(initializer, level)) use(*cells);
            if (is_modest(initializer)) give_back(std::move(machine));
          })) {}

Compiler::Compiler(Compiler& base, const Profile& profile)
    : knowledge_(base.knowledge_), profile_(profile), statics_(base.statics_) {}

Compiler::~Compiler() = default;

std::unique_ptr<Machine> Compiler::borrow() {
  const std::scoped_lock guard(mutex_);
  if (idle_.empty())
    return std::make_unique<Machine>(knowledge_, profile_, *statics_,
                                     std::bind_front(&Compiler::size_of, this));
  std::unique_ptr<Machine> machine = std::move(idle_.back());
  idle_.pop_back();
  return machine;
}

void Compiler::give_back(std::unique_ptr<Machine> machine) {
  const std::scoped_lock guard(mutex_);
  idle_.push_back(std::move(machine));
}

std::uint32_t Compiler::size_of(const Method& method) {
  return *sizes_.get_or_make(method.id, [&] {
    std::unique_ptr<Machine> machine = borrow();
    const std::uint32_t size = machine->measure(method);
    give_back(std::move(machine));
    return knowledge_.arena.make<std::uint32_t>(size);
  });
}

Compilation Compiler::compile(const Method& root) {
  std::unique_ptr<Machine> machine = borrow();
  Compilation compilation = decide_fates(knowledge_.rules, root, machine->compile(root));
  if (is_modest(root)) give_back(std::move(machine));
  return compilation;
}

}  // namespace jescape::alloc_model::forecasting
