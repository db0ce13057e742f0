// The metadata event: a table of strings, then a tree of elements in which each `class` lists its `field`s.
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "alloc-model/profile/jfr_format.h"
#include "support/error.h"

namespace jescape::alloc_model::jfr {
namespace {

using llvm::StringRef;

/// The JDK's types nest two deep and have some 2,000 fields in all; users' events cannot nest.
constexpr unsigned max_nesting = 6;
constexpr std::size_t max_fields = 200'000;
/// The names that are looked up are far shorter; the cut keeps a repeated long one from filling memory.
constexpr std::size_t max_name_size = 100;

/// The attributes that matter, of a class or of a field.
struct Element {
  StringRef tag;
  StringRef name;
  std::uint64_t type = 0;
  bool is_constant = false;
  bool is_array = false;
};

struct DeclaredType {
  StringRef name;
  std::vector<Element> fields;
};
using Declarations = std::map<std::uint64_t, DeclaredType>;

Element read_element(Cursor& in, const std::vector<std::string>& strings) {
  auto next_string = [&]() -> StringRef {
    std::uint64_t index = in.number();
    if (index < strings.size()) return StringRef(strings[index]).take_front(max_name_size);
    in.fail();
    return {};
  };
  Element element;
  element.tag = next_string();
  for (std::uint64_t left = in.count(); left > 0 && !in.failed(); --left) {
    StringRef key = next_string();
    StringRef value = next_string();
    if (key == "name") element.name = value;
    if (key == "constantPool") element.is_constant = value == "true";
    if (key == "dimension") element.is_array = value != "0";
    if (key == (element.tag == "class" ? "id" : "class")) llvm::to_integer(value, element.type, 10);
  }
  return element;
}

/// The tree is in preorder, so a field belongs to the last class before it.
Declarations read_declarations(Cursor& in, const std::vector<std::string>& strings) {
  Declarations types;
  DeclaredType* current = nullptr;
  for (std::uint64_t pending = 1; pending > 0 && !in.failed(); pending += in.count() - 1) {
    Element element = read_element(in, strings);
    if (element.tag == "class") {
      current = &types[element.type];
      *current = {element.name, {}};
    } else if (element.tag == "field" && current) {
      current->fields.push_back(element);
    }
  }
  return types;
}

std::optional<Encoding> encoding_of(StringRef primitive) {
  return llvm::StringSwitch<std::optional<Encoding>>(primitive)
      .Cases("boolean", "byte", Encoding::Byte)
      .Cases("char", "short", "int", "long", Encoding::Number)
      .Case("float", Encoding::Float)
      .Case("double", Encoding::Double)
      .Case("java.lang.String", Encoding::String)
      .Default(std::nullopt);
}

class Flattener {
 public:
  Flattener(const Declarations& declared, Schema& schema) : declared_(declared), schema_(schema) {}

  /// Appends what is stored for `field`. False if no JVM would have declared it.
  bool add(Type& to, const Element& field, const std::string& name, unsigned depth, bool in_array) {
    auto type = declared_.find(field.type);
    if (type == declared_.end() || depth > max_nesting || ++field_count_ > max_fields) return false;
    if (field.is_array) return !in_array && add_array(to, field, name, depth);
    if (auto encoding = field.is_constant ? Encoding::Constant : encoding_of(type->second.name)) {
      to.fields.push_back({name, *encoding, field.type});
      return true;
    }
    return llvm::all_of(type->second.fields, [&](const Element& inner) {
      return add(to, inner, (name.empty() ? "" : name + ".") + inner.name.str(), depth + 1, in_array);
    });
  }

 private:
  bool add_array(Type& to, Element field, const std::string& name, unsigned depth) {
    field.is_array = false;
    Type element;
    if (!add(element, field, "", depth, true) || element.fields.empty()) return false;
    to.fields.push_back({name, Encoding::Array, schema_.elements.size()});
    schema_.elements.push_back(std::move(element));
    return true;
  }

  const Declarations& declared_;
  Schema& schema_;
  std::size_t field_count_ = 0;
};

}  // namespace

std::size_t Type::index_of(StringRef field) const {
  return llvm::find_if(fields, [&](const Field& each) { return each.name == field; }) - fields.begin();
}

llvm::Expected<Schema> read_schema(Cursor& in) {
  std::vector<std::string> strings;
  for (std::uint64_t left = in.count(); left > 0 && !in.failed(); --left) {
    std::optional<std::uint64_t> pool_key;
    strings.push_back(read_string(in, pool_key));
  }
  Declarations declared = read_declarations(in, strings);
  if (in.failed()) return make_error("its metadata is damaged");
  Schema schema;
  Flattener flattener(declared, schema);
  for (const auto& [id, declaration] : declared) {
    Type& type = schema.types[id];
    type.name = declaration.name;
    if (!flattener.add(type, {.tag = {}, .name = {}, .type = id}, "", 0, false)) {
      return make_error("its metadata declares a type that is undefined, too deep or too large");
    }
  }
  return schema;
}

}  // namespace jescape::alloc_model::jfr
