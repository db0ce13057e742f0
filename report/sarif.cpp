#include "report/sarif.h"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

#include "classfile/names.h"
#include "report/json_fields.h"
#include "report/json_records.h"
#include "source/line.h"
#include "source/repository_paths.h"
#include "support/version.h"

namespace jescape::report {

namespace {

/// In a message `{0}` is a placeholder and `[text](target)` a link (SARIF 3.11.5 and 3.11.6).
std::string as_message(llvm::StringRef text) {
  std::string plain;
  for (const char letter : printable(text)) {
    if (letter == '{' || letter == '}') plain += letter;
    if (letter == '(' && plain.ends_with(']')) plain += ' ';
    plain += letter;
  }
  return plain;
}

class SarifWriter {
 public:
  SarifWriter(llvm::json::OStream& json, source::RepositoryPaths& paths) : json_(json), paths_(paths) {}

  void write_tool(llvm::ArrayRef<SarifRule> rules) {
    json_.attributeObject("driver", [&] {
      json_.attribute("name", "jescape");
      json_.attribute("semanticVersion", version());
      json_.attributeArray("rules", [&] {
        for (const SarifRule& rule : rules) {
          json_.object([&] {
            json_.attribute("id", rule.id);
            for (const char* key : {"shortDescription", "fullDescription", "help"})
              write_text(key, rule.description);
            json_.attribute("properties", llvm::json::Object{{"tags", llvm::json::Array{"performance"}}});
          });
        }
      });
    });
  }

  void write_notifications(llvm::ArrayRef<SarifNotification> notifications) {
    write_one("invocations", [&] {
      json_.attribute("executionSuccessful", true);
      json_.attributeArray("toolExecutionNotifications", [&] {
        for (const SarifNotification& notification : notifications) {
          json_.object([&] {
            json_.attribute("level", notification.level);
            write_text("message", notification.message);
          });
        }
      });
    });
  }

  void write_result(const SarifResult& result) {
    json_.attribute("ruleId", result.rule);
    if (result.level == "none") json_.attribute("kind", "pass");
    json_.attribute("level", result.level);
    const std::string& hint = result.explanation.hint;
    write_text("message", result.message + (hint.empty() ? "" : "; help: " + hint));
    write_one("locations", [&] {
      if (!result.place.method && !result.file.empty()) write_file(paths_.of_file(result.file), 1);
      write_location(result.place, result.method);
    });
    json_.attributeObject("partialFingerprints", [&] {
      const std::string fingerprint = fmt::format("{:016x}", result.fingerprint);
      json_.attribute("jescape/v1", fingerprint);
      // The only key that GitHub reads. It counts the occurrences of a hash after the colon.
      json_.attribute("primaryLocationLineHash", fingerprint + ":1");
    });
    if (!result.explanation.path.empty()) {
      write_one("codeFlows",
                [&] { write_one("threadFlows", [&] { write_steps(result.explanation.path); }); });
    }
    if (result.cause.method)
      write_one("relatedLocations", [&] { write_place(result.cause, result.cause_text); });
  }

 private:
  /// An array of one object.
  void write_one(llvm::StringRef key, llvm::function_ref<void()> fields) {
    json_.attributeArray(key, [&] { json_.object(fields); });
  }

  void write_text(llvm::StringRef key, llvm::StringRef text) {
    json_.attributeObject(key, [&] { json_.attribute("text", as_message(text)); });
  }

  void write_file(llvm::StringRef path, std::uint32_t line) {
    json_.attributeObject("physicalLocation", [&] {
      json_.attributeObject("artifactLocation", [&] {
        json_.attribute("uri", source::as_uri(path));
        json_.attribute("uriBaseId", "%SRCROOT%");
      });
      if (line != 0) json_.attributeObject("region", [&] { json_.attribute("startLine", line); });
    });
  }

  void write_location(classfile::Place place, llvm::StringRef method) {
    if (place.method) write_file(paths_.of(*place.method->owner), source::source_line(place).value_or(0));
    write_one("logicalLocations", [&] {
      json_.attribute("fullyQualifiedName", method);
      json_.attribute("kind", "function");
    });
  }

  void write_place(classfile::Place place, llvm::StringRef text) {
    write_location(place, classfile::qualified_name(*place.method));
    write_text("message", text);
  }

  void write_steps(llvm::ArrayRef<PathLine> path) {
    json_.attributeArray("locations", [&] {
      for (const PathLine& line : path) {
        json_.object([&] {
          json_.attributeObject("location", [&] { write_place(line.step.place, line.text); });
          json_.attribute("nestingLevel", line.step.depth);
        });
      }
    });
  }

  llvm::json::OStream& json_;
  source::RepositoryPaths& paths_;
};

}  // namespace

void write_sarif(llvm::raw_ostream& out, llvm::ArrayRef<SarifRule> rules, std::size_t count,
                 llvm::function_ref<SarifResult(std::size_t)> result, bool closed_world,
                 source::Sources& sources, llvm::ArrayRef<SarifNotification> notifications) {
  source::RepositoryPaths paths(sources);
  const auto write_result = [&](std::size_t index, llvm::SmallVectorImpl<char>& text) {
    append_object(
        text, [&](llvm::json::OStream& fields) { SarifWriter(fields, paths).write_result(result(index)); });
  };
  llvm::json::OStream json(out);
  const auto write_run = [&] {
    json.attributeObject("tool", [&] { SarifWriter(json, paths).write_tool(rules); });
    json.attributeObject("properties", [&] { json.attribute("world", closed_world ? "closed" : "open"); });
    if (!notifications.empty()) SarifWriter(json, paths).write_notifications(notifications);
    json.attributeBegin("results");
    json.rawValue([&](llvm::raw_ostream& raw) { write_records(raw, count, [&] { return write_result; }); });
    json.attributeEnd();
  };
  json.object([&] {
    json.attribute("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    json.attribute("version", "2.1.0");
    json.attributeArray("runs", [&] { json.object(write_run); });
  });
  out << '\n';
}

}  // namespace jescape::report
