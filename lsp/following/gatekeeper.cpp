#include "lsp/following/gatekeeper.h"

#include "lsp/notes/problems.h"
#include "support/system/memory.h"
#include "support/threads/thread_pool.h"

namespace jescape::lsp {

Gatekeeper::Gatekeeper(std::string root, SavedTexts& saved, Listener& listener)
    : root_(std::move(root)), saved_(saved), listener_(listener) {
  start_lasting_thread([](void* self) -> void* { static_cast<Gatekeeper*>(self)->run(); }, this);
}

void Gatekeeper::submit(std::optional<driver::Settings> settings) {
  const std::lock_guard lock(mutex_);
  settings_ = std::move(settings);
  is_submitted_ = true;
  has_news_.notify_one();
}

void Gatekeeper::withdraw() {
  const std::lock_guard lock(mutex_);
  is_submitted_ = false;
  ++build_number_;
  has_news_.notify_one();
}

void Gatekeeper::run() {
  while (true) {
    std::unique_lock lock(mutex_);
    has_news_.wait(lock, [&] { return std::exchange(is_submitted_, false); });
    const std::optional<driver::Settings> settings = std::move(settings_);
    const std::uint64_t number = build_number_;
    lock.unlock();
    judge_build(settings, number);
    release_free_memory();
  }
}

void Gatekeeper::judge_build(const std::optional<driver::Settings>& settings, std::uint64_t number) {
  Judgement judgement;
  const std::string fault = settings ? llvm::toString(judge(*settings, saved_).moveInto(judgement)) : "";
  std::unique_lock lock(mutex_);
  // A build that is still writing explains a fault, and the earlier problems stay meanwhile.
  if (has_news_.wait_for(lock, fault.empty() ? Clock::duration() : patience,
                         [&] { return number != build_number_; }))
    return;
  lock.unlock();
  // As it stands, since the hints may have met the same fault, and it is told once.
  if (!fault.empty()) listener_.on_message(MessageType::Warning, fault);
  if (!judgement.baseline_fault.empty())
    listener_.on_message(MessageType::Warning, "regressions are not checked: " + judgement.baseline_fault);
  listener_.on_problems(root_, std::move(judgement.problems));
}

}  // namespace jescape::lsp
