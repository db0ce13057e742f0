#include "lsp/server.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FileSystem.h>

#include <array>

#include "lsp/protocol/message_reader.h"
#include "lsp/protocol/params.h"
#include "lsp/requests.h"
#include "support/input_files.h"
#include "support/system/process.h"
#include "support/version.h"

namespace jescape::lsp {
namespace {

/// Each change brings the whole text.
constexpr int full_sync = 1;

json::Object description() {
  return json::Object{
      {"serverInfo", json::Object{{"name", "jescape"}, {"version", version()}}},
      {"capabilities",
       json::Object{
           {"textDocumentSync", json::Object{{"openClose", true}, {"change", full_sync}}},
           {"inlayHintProvider", json::Object{{"resolveProvider", true}}},
           {"hoverProvider", true},
           {"codeLensProvider", json::Object{}},
           {"workspace", json::Object{{"workspaceFolders",
                                       json::Object{{"supported", true}, {"changeNotifications", true}}}}}}}};
}

/// The server looks for itself too, but seldom at classes whose sources are not open.
void ask_for_word_of_classes() {
  json::Object registration{
      {"id", "classes"},
      {"method", "workspace/didChangeWatchedFiles"},
      {"registerOptions",
       json::Object{{"watchers", json::Array{json::Object{{"globPattern", "**/*.class"}}}}}}};
  send_request("client/registerCapability",
               json::Object{{"registrations", json::Array{std::move(registration)}}});
}

class Server final : public Listener {
 public:
  explicit Server(Options options) : workspace_(std::move(options), *this) {}

  void receive(llvm::Expected<json::Value> message) {
    const std::lock_guard lock(mutex_);
    if (!message) return send_error(nullptr, ErrorCode::ParseError, llvm::toString(message.takeError()));
    const json::Object* fields = message->getAsObject();
    const json::Value& id = field(*message, "id");
    const bool has_good_id = id.getAsInteger() || id.getAsString();
    const std::optional<llvm::StringRef> method = field(*message, "method").getAsString();
    if (method && has_good_id) return on_request(id, *method, field(*message, "params"));
    if (method && !fields->get("id")) return on_notification(*method, field(*message, "params"));
    if (fields && !fields->get("method") && (fields->get("result") || fields->get("error"))) return;
    send_error(
        has_good_id ? id : nullptr, ErrorCode::InvalidRequest,
        "a message is an object with a `method`, and an `id` that is a whole number or a string, or none");
  }

  void on_notes(const std::string& path, std::optional<FileNotes> notes) override {
    const std::lock_guard lock(mutex_);
    Document* document = workspace_.find_path(path);
    if (!document || phase_ != Phase::Running) return;
    // A class that an IDE wrote in spite of errors fits no text, and the earlier notes still fit theirs.
    const bool keeps_notes = document->notes && (!notes || (notes->needs_build && document->notes->file));
    if (keeps_notes) return;
    document->notes = std::move(notes).value_or(FileNotes());
    if (std::exchange(document->is_shown, false)) ask_to_refresh();
    requests_.answer_waiting();
  }

  void on_problems(const std::string& root, std::vector<Problem> problems) override {
    const std::lock_guard lock(mutex_);
    if (phase_ == Phase::Running) workspace_.set_problems(root, std::move(problems));
  }

  void on_message(MessageType type, const std::string& text) override {
    const std::lock_guard lock(mutex_);
    if (phase_ == Phase::Running) say_once(type, text);
  }

 private:
  enum class Phase : std::uint8_t { Starting, Running, ShutDown };

  void on_request(const json::Value& id, llvm::StringRef method, const json::Value& params) {
    if (phase_ == Phase::ShutDown)
      return send_error(id, ErrorCode::InvalidRequest, "the server is shut down");
    if (method == "initialize") return initialize(id, params);
    if (phase_ == Phase::Starting)
      return send_error(id, ErrorCode::ServerNotInitialized, "`initialize` comes first");
    if (method != "shutdown") return requests_.take(id, method, params);
    requests_.cancel_all();
    phase_ = Phase::ShutDown;
    send_result(id, nullptr);
  }

  void initialize(const json::Value& id, const json::Value& params) {
    if (phase_ != Phase::Starting)
      return send_error(id, ErrorCode::InvalidRequest, "the server is initialized already");
    phase_ = Phase::Running;
    client_ = field(params, "capabilities.workspace");
    send_result(id, description());
    configure(field(params, "initializationOptions"));
    add_folders(field(params, "workspaceFolders"));
    if (const auto root = field(params, "rootUri").getAsString()) workspace_.add_folder(*root);
  }

  void on_notification(llvm::StringRef method, const json::Value& params) {
    // The other threads may be deep in an analysis, and have nothing to save.
    if (method == "exit") end_at_once(phase_ == Phase::ShutDown ? 0 : 1, "", nullptr);
    if (phase_ != Phase::Running) return;
    if (method.consume_front("textDocument/")) return on_document(method, params);
    if (method == "initialized") {
      if (client_can("didChangeWatchedFiles.dynamicRegistration")) ask_for_word_of_classes();
    } else if (method == "$/cancelRequest") {
      requests_.cancel(field(params, "id"));
    } else if (method == "workspace/didChangeWatchedFiles") {
      workspace_.hurry();
    } else if (method == "workspace/didChangeWorkspaceFolders") {
      add_folders(field(params, "event.added"));
    } else if (method == "workspace/didChangeConfiguration") {
      configure(field(params, "settings.jescape"));
      ask_to_refresh();
    }
  }

  void on_document(llvm::StringRef event, const json::Value& params) {
    const llvm::StringRef uri = field(params, "textDocument.uri").getAsString().value_or("");
    if (event == "didOpen") {
      if (!workspace_.open(uri, field(params, "textDocument.text").getAsString().value_or(""))) {
        say_once(MessageType::Warning,
                 "no project was found; it takes a pom.xml, a Gradle build, or a jescape.toml with `inputs`");
      }
    } else if (event == "didChange") {
      const json::Array* changes = field(params, "contentChanges").getAsArray();
      if (changes && !changes->empty()) workspace_.change(uri, whole_text_of(changes->back()));
    } else if (event == "didClose") {
      workspace_.close(uri);
    }
    requests_.answer_waiting();
  }

  /// After any other change the text is unknown, and an empty one gets no hints.
  llvm::StringRef whole_text_of(const json::Value& change) {
    const std::optional<llvm::StringRef> text = field(change, "text").getAsString();
    if (text && !field(change, "range").getAsObject()) return *text;
    say_once(MessageType::Warning,
             "the editor sent a change without the whole text, so that file has no hints");
    return "";
  }

  void add_folders(const json::Value& list) {
    if (const json::Array* folders = list.getAsArray()) {
      for (const json::Value& folder : *folders)
        workspace_.add_folder(field(folder, "uri").getAsString().value_or(""));
    }
  }

  void configure(const json::Value& settings) {
    Preferences& preferences = requests_.preferences();
    preferences.lenses = field(settings, "lenses").getAsBoolean().value_or(preferences.lenses);
    const json::Value& hints = field(settings, "hints");
    if (hints.getAsNull()) return;
    const std::optional<Hints> named =
        llvm::StringSwitch<std::optional<Hints>>(hints.getAsString().value_or(""))
            .CaseLower("costs", Hints::Costs)
            .CaseLower("all", Hints::All)
            .CaseLower("off", Hints::Off)
            .Default(std::nullopt);
    if (!named) say_once(MessageType::Warning, R"(the setting `hints` must be "costs", "all" or "off")");
    preferences.hints = named.value_or(preferences.hints);
  }

  bool client_can(llvm::StringRef capability) const {
    return field(client_, capability).getAsBoolean().value_or(false);
  }

  void ask_to_refresh() const {
    if (client_can("inlayHint.refreshSupport")) send_request("workspace/inlayHint/refresh");
    if (client_can("codeLens.refreshSupport")) send_request("workspace/codeLens/refresh");
  }

  void say_once(MessageType type, llvm::StringRef text) {
    if (said_.insert(text).second) send_message(type, text);
  }

  /// Guards all below, and standard output.
  std::mutex mutex_;
  Phase phase_ = Phase::Starting;
  /// Its capabilities for the workspace.
  json::Value client_ = nullptr;
  Workspace workspace_;
  Requests requests_{workspace_};
  llvm::StringSet<> said_;
};

}  // namespace

void serve(Options options) {
  run_beside_builds();
  Server server(std::move(options));
  MessageReader reader;
  std::array<char, 64 << 10> bytes;
  while (const std::size_t count =
             llvm::expectedToOptional(llvm::sys::fs::readNativeFile(llvm::sys::fs::getStdinHandle(), bytes))
                 .value_or(0)) {
    reader.feed({bytes.data(), count});
    while (auto message = reader.next()) server.receive(std::move(*message));
  }
  server.receive(json::Object{{"method", "exit"}});
  llvm_unreachable("`exit` ends the process");
}

}  // namespace jescape::lsp
