// What the analysis proves. Everything here lives as long as the Analysis that made it.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "classfile/class.h"

namespace jescape::analysis {

using classfile::Place;

enum class Verdict : std::uint8_t { NoEscape, ArgEscape, GlobalEscape };
enum class SiteKind : std::uint8_t { New, Array, Lambda, Concat, Box, Call };

/// How the path of an escape ends. Flows in the code come before limits of sight.
enum class Reason : std::uint8_t {
  None,
  Returned,        ///< ArgEscape: the result, or reachable from it.
  Thrown,          ///< ArgEscape: the exception, or reachable from it.
  Argument,        ///< ArgEscape: reachable from `this` or a parameter.
  StaticField,     ///< Stored in a static field, or in an object read from one.
  SharedObject,    ///< Stored in an object that came from unknown code or had escaped already.
  Thread,          ///< A thread, or handed to one.
  Reference,       ///< A java.lang.ref object, or held by one.
  Finalizer,       ///< It has a finalizer, or its holder has.
  Interned,        ///< Put in the string table.
  StringContents,  ///< The array inside a String, which is not followed.
  UnknownCallee,   ///< Passed to a method that code out of sight may override.
  ManyCallees,     ///< Passed to a call with more known targets than are followed.
  NativeCode,      ///< Passed to a native method.
  Reflection,      ///< Passed to reflection, a method handle or an unknown `invokedynamic`.
  MissingClass,    ///< Passed to code that was not supplied or cannot be read.
  Budget,          ///< The analysis ran out of steps.
};

/// On which paths an object escapes.
enum class Extent : std::uint8_t { None, EveryPath, SomePaths, ThrowOnly };

/// The stable spellings of the JSON: `NoEscape`, `new`, `static-field`, `some-paths`.
llvm::StringRef name_of(Verdict verdict);
llvm::StringRef name_of(SiteKind kind);
llvm::StringRef name_of(Reason reason);
llvm::StringRef name_of(Extent extent);
inline bool is_limit_of_sight(Reason reason) { return reason >= Reason::StringContents; }

/// Why a step may be one that no run takes.
enum class Guess : std::uint8_t {
  None,
  Merged,  ///< A summary treats several objects as one, and the step may be that of another.
  Callee,  ///< A call has several possible targets, and one of them is assumed.
};

llvm::StringRef name_of(Guess guess);

/// One step of an escape path, in the order in which the object travels.
struct Step {
  enum class Kind : std::uint8_t {
    Allocated,  ///< The site itself, always first.
    Passed,     ///< Given to `callee` as `parameter`, or, if that is -1, reached by `callee` some other way.
    Stored,  ///< Put in `field` of another object, or in an array if that is null. The path goes on with that
             ///< holder.
    Returned,
    Thrown,
    Escaped,  ///< For `reason`; with the `field` (static) or the `callee` (unknown, native) where there is
              ///< one.
    Held,     ///< Reachable from an object of type `holder`, with which the path goes on.
    HeldByArgument,  ///< The holder is, or is reachable from, `parameter` of the site's method.
  };
  Kind kind = Kind::Allocated;
  Reason reason = Reason::None;
  Guess guess = Guess::None;
  /// Stored: it is read back, so the path goes on with it and not with the holder.
  bool is_detour = false;
  /// Stored: in a field that has no name, as by `clone` or in the model of a stream.
  bool in_any_field = false;
  /// Escaped: the unknown code is a proxy.
  bool by_proxy = false;
  /// How many calls below the site's method `place` lies.
  std::uint16_t depth = 0;
  /// Where `this` is 0.
  std::int32_t parameter = -1;
  /// The method may be native, or belong to a lambda's class; it then has no lines.
  Place place = {};
  const classfile::Method* callee = nullptr;
  const classfile::Field* field = nullptr;
  /// The unresolved reference of a MissingClass escape.
  const classfile::MemberRef* missing = nullptr;
  const classfile::Class* holder = nullptr;

  /// Whether the steps after it are about another object.
  bool moves_to_holder() const { return kind == Kind::Held || (kind == Kind::Stored && !is_detour); }
};

struct Trace;

struct Site {
  Place place;
  SiteKind kind = SiteKind::New;
  Verdict verdict = Verdict::NoEscape;
  Reason reason = Reason::None;
  Extent extent = Extent::None;
  /// Some step of its path is a guess.
  Guess guess = Guess::None;
  std::uint16_t loop_depth = 0;
  /// The object is of exactly the class `type`; else `type` is a call's declared return type.
  bool type_is_exact = true;
  /// For a lambda, its own class.
  const classfile::Class* type = nullptr;
  /// Of an array whose length is a constant.
  std::optional<std::uint32_t> array_length;
  /// For SomePaths: the branch that decides, in this method or in a callee.
  Place branch = {};
  /// For `path_of`.
  const Trace* trace = nullptr;
  /// For ArgEscape: the calls in the input under which the object is made and is NoEscape, sorted.
  llvm::ArrayRef<Place> captured_by;
};

/// Empty for NoEscape; else the shortest path that was found.
std::vector<Step> path_of(const Site& site);

struct Lock {
  Place place;
  bool elidable = false;
};

/// The sites and locks are in the order of their bytecode.
struct MethodResult {
  const classfile::Method* method = nullptr;
  llvm::ArrayRef<Site> sites;
  llvm::ArrayRef<Lock> locks;
};

}  // namespace jescape::analysis
