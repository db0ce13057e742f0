// A JVMTI agent that sees each object that a JVM makes, those of the JDK and of native code too.
//
//   -agentpath:FILE=OUTPUT          lists each class of object with the stack under which it was made
//   -agentpath:FILE=OUTPUT,CLAIMS   tests whether the objects of each listed stack outlive the named frame
//
// A stack is its object's class and then its frames, innermost first, with tabs between them. A line of
// CLAIMS is the index of a frame, a tab and a stack. A line of OUTPUT is how many objects were tested, how
// many of those were alive, and a stack. Run with -Xint -XX:-UseTLAB and the serial collector.
#include <jvmti.h>

#include <algorithm>
#include <bit>
#include <fstream>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace {

constexpr jint most_frames = 48;
/// Of each stack, these first objects are tested, and then those whose number is a power of two.
constexpr unsigned first_tested = 6, last_tested = 1024;
/// More than the eden that the JVM is given.
constexpr int filler_count = 3, filler_bytes = 400'000;

struct Stack {
  std::optional<jint> claimed_frame;
  unsigned made = 0;
  unsigned tested = 0;
  unsigned alive = 0;
};

struct Watched {
  Stack* stack;
  jweak object;
  /// The number of frames from the thread's first to the one that it should not outlive.
  jint height;
  bool has_ended = false;
};

struct Agent {
  std::string output;
  std::mutex mutex;
  std::map<std::string, Stack> stacks;
  std::unordered_map<jmethodID, std::string> method_names;
};

Agent agent;
thread_local std::vector<Watched> watched;
thread_local bool is_collecting = false;

std::string take(jvmtiEnv* jvmti, char* text) {
  std::string copy = text;
  jvmti->Deallocate(reinterpret_cast<unsigned char*>(text));
  return copy;
}

/// As in a class file. That of a generated class loses the numbers that differ from run to run.
std::string name_of(jvmtiEnv* jvmti, jclass type) {
  char* signature = nullptr;
  jvmti->GetClassSignature(type, &signature, nullptr);
  std::string name = take(jvmti, signature);
  if (name.starts_with('L')) name = name.substr(1, name.size() - 2);
  constexpr std::string_view lambda = "$$Lambda";
  const std::size_t mark = name.find(lambda);
  return name.substr(0, mark == std::string::npos ? name.find(".0x") : mark + lambda.size());
}

const std::string& name_of(jvmtiEnv* jvmti, jmethodID method) {
  std::string& known = agent.method_names[method];
  if (known.empty()) {
    jclass owner = nullptr;
    char *name = nullptr, *descriptor = nullptr;
    jvmti->GetMethodDeclaringClass(method, &owner);
    jvmti->GetMethodName(method, &name, &descriptor, nullptr);
    known = name_of(jvmti, owner) + ' ' + take(jvmti, name) + ' ' + take(jvmti, descriptor);
  }
  return known;
}

/// The JVM calls these, so no object is followed further, and their callers would only multiply the stacks.
bool is_called_by_jvm(std::string_view method) {
  return method.starts_with("java/lang/invoke/MethodHandleNatives ") ||
         method.starts_with("java/lang/ClassLoader loadClass (Ljava/lang/String;)") ||
         method.find(" <clinit> ") != std::string_view::npos;
}

std::string describe(jvmtiEnv* jvmti, jclass type, std::span<const jvmtiFrameInfo> frames) {
  std::string text = name_of(jvmti, type);
  for (const jvmtiFrameInfo& frame : frames) {
    const std::string& method = name_of(jvmti, frame.method);
    text += '\t' + method + ' ' + std::to_string(std::max<jlocation>(frame.location, 0));
    if (is_called_by_jvm(method)) break;
  }
  return text;
}

jint height_of(jvmtiEnv* jvmti, jthread thread) {
  jint height = 0;
  jvmti->GetFrameCount(thread, &height);
  return height;
}

void JNICALL on_allocation(jvmtiEnv* jvmti, JNIEnv* jni, jthread thread, jobject object, jclass type, jlong) {
  if (is_collecting) return;
  jvmtiFrameInfo frames[most_frames];
  jint count = 0;
  if (jvmti->GetStackTrace(thread, 0, most_frames, frames, &count) != JVMTI_ERROR_NONE || count == 0) return;
  std::unique_lock lock(agent.mutex);
  Stack& stack = agent.stacks[describe(jvmti, type, {frames, frames + count})];
  // The first time, an instruction may also make what the JVM needs to link it.
  const unsigned number = stack.made++;
  const std::optional<jint> frame = stack.claimed_frame;
  lock.unlock();
  if (!frame || number == 0 || number > last_tested ||
      (number > first_tested && !std::has_single_bit(number)))
    return;
  jvmti->NotifyFramePop(thread, *frame);
  watched.push_back({&stack, jni->NewWeakGlobalRef(object), height_of(jvmti, thread) - *frame});
}

/// A young collection is ten times as quick as a full one, and settles most cases.
void collect(jvmtiEnv* jvmti, JNIEnv* jni, std::span<const Watched> objects) {
  const auto is_gone = [&](const Watched& each) { return jni->IsSameObject(each.object, nullptr); };
  is_collecting = true;
  for (int filler = 0; filler < filler_count; ++filler) jni->DeleteLocalRef(jni->NewByteArray(filler_bytes));
  is_collecting = false;
  if (!std::ranges::all_of(objects, is_gone)) jvmti->ForceGarbageCollection();
}

/// The frame still holds its locals, so the test waits for the next instruction.
void JNICALL on_frame_end(jvmtiEnv* jvmti, JNIEnv*, jthread thread, jmethodID, jboolean) {
  const jint height = height_of(jvmti, thread);
  for (Watched& each : watched) each.has_ended |= each.height == height;
  jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_SINGLE_STEP, thread);
}

void JNICALL on_next_instruction(jvmtiEnv* jvmti, JNIEnv* jni, jthread thread, jmethodID, jlocation) {
  jvmti->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_SINGLE_STEP, thread);
  const auto ended = std::ranges::partition(watched, std::logical_not(), &Watched::has_ended);
  collect(jvmti, jni, ended);
  for (const Watched& each : ended) {
    const bool is_alive = !jni->IsSameObject(each.object, nullptr);
    jni->DeleteWeakGlobalRef(each.object);
    const std::lock_guard lock(agent.mutex);
    ++each.stack->tested;
    each.stack->alive += is_alive;
  }
  watched.erase(ended.begin(), ended.end());
}

void JNICALL on_exit(jvmtiEnv*, JNIEnv*) {
  const std::lock_guard lock(agent.mutex);
  std::ofstream out(agent.output);
  for (const auto& [text, stack] : agent.stacks) {
    if (stack.made > 1) out << stack.tested << '\t' << stack.alive << '\t' << text << '\n';
  }
}

void read_claims(const std::string& path) {
  std::ifstream in(path);
  std::string text;
  for (jint frame = 0; in >> frame && in.ignore() && std::getline(in, text);)
    agent.stacks[text].claimed_frame = frame;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming,readability-non-const-parameter)
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void*) {
  const std::string paths = options;
  const std::size_t comma = paths.find(',');
  agent.output = paths.substr(0, comma);
  if (comma != std::string::npos) read_claims(paths.substr(comma + 1));

  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_11) != JNI_OK) return JNI_ERR;
  jvmtiCapabilities capabilities{};
  capabilities.can_generate_sampled_object_alloc_events = 1;
  capabilities.can_generate_frame_pop_events = 1;
  capabilities.can_generate_single_step_events = 1;
  jvmtiEventCallbacks callbacks{};
  callbacks.SampledObjectAlloc = on_allocation;
  callbacks.FramePop = on_frame_end;
  callbacks.SingleStep = on_next_instruction;
  callbacks.VMDeath = on_exit;
  if (jvmti->AddCapabilities(&capabilities) || jvmti->SetEventCallbacks(&callbacks, sizeof callbacks) ||
      jvmti->SetHeapSamplingInterval(0)) {
    return JNI_ERR;
  }
  for (const jvmtiEvent event :
       {JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, JVMTI_EVENT_FRAME_POP, JVMTI_EVENT_VM_DEATH})
    jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr);
  return JNI_OK;
}
