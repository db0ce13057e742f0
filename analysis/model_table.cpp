#include "analysis/model_table.h"

#include <vector>

namespace jescape::analysis {
namespace {

using Rows = std::vector<ModelRow>;

/// It keeps nothing, and what it returns has escaped already.
const char* const harmless = "r = shared, return r";
const char* const to_string = "call java/lang/Object.toString()Ljava/lang/String; ";
const char* const fresh_string = "r = new java/lang/String, return r";

void add_natives(Rows& rows) {
  const char* const unsafe = "jdk/internal/misc/Unsafe sun/misc/Unsafe";
  rows.insert(
      rows.end(),
      {
          {"java/lang/Object", "getClass hashCode notify notifyAll wait wait0", harmless},
          {"java/lang/Object", "clone", "r = clone a0, contents = a0.*, r.* = contents, return r"},
          {"java/lang/System", "arraycopy", "elements = a0.[], a2.[] = elements"},
          {"java/lang/System", "identityHashCode", harmless},
          {"java/lang/Class", "isInstance", harmless},
          {"java/lang/String", "intern", "escape a0 interned, r = shared, return r"},
          {"java/lang/Thread", "holdsLock", harmless},
          {"java/lang/Thread", "start start0", "unknown thread"},
          {"java/lang/ThreadLocal", "set", "unknown thread"},
          {"java/lang/Throwable", "fillInStackTrace(I)*", "return a0"},
          {"java/lang/Throwable", "getStackTraceDepth getStackTraceElement", harmless},
          {"java/lang/StackTraceElement", "initStackTraceElements",
           "e = a0.[], any = shared java/lang/Object, e.* = any"},
          {"java/lang/NullPointerException", "getExtendedNPEMessage", harmless},
          {"java/lang/ref/Reference java/lang/ref/PhantomReference", "refersTo0", harmless},
          {"java/security/AccessController", "ensureMaterializedForStackWalk", harmless},
          {"java/lang/reflect/Array", "newArray", "r = some java/lang/Object, return r"},
          {"java/lang/reflect/Array", "multiNewArray", "r = some java/lang/Object, r.[] = r, return r"},
          {"java/lang/reflect/Array", "get", "r = a0.[], r = shared, return r"},
          {"java/lang/reflect/Array", "set", "a0.[] = a2"},
          {"java/lang/reflect/Array", "get* set*", harmless},
          {unsafe, "getReference* getObject*", "r = a1.*, return r"},
          {unsafe,
           "putReference* putObject* putOrderedObject *ompareAnd*Reference* *ompareAnd*Object* "
           "getAndSetReference* getAndSetObject*",
           "a1.* = last, r = a1.*, return r"},
          {unsafe,
           "get*(Ljava/lang/Object;J* put*(Ljava/lang/Object;J* *ompareAnd*(Ljava/lang/Object;J* "
           "copyMemory* copySwapMemory* setMemory*",
           harmless},
          {"java/io/FileInputStream java/io/FileOutputStream java/io/RandomAccessFile",
           "readBytes readBytes0 writeBytes writeBytes0 read0 write0 write(IZ)V", harmless},
          {"java/io/UnixFileSystem",
           "getBooleanAttributes0 checkAccess0 getLastModifiedTime0 getLength0 delete0 createDirectory0 "
           "rename0",
           harmless},
          {"java/util/zip/CRC32 java/util/zip/Adler32", "updateBytes updateBytes0", harmless},
          {"java/util/zip/Inflater java/util/zip/Deflater", "*flateBytes* *flateBufferBytes setDictionary(J*",
           harmless},
      });
}

void add_reflection(Rows& rows) {
  rows.insert(
      rows.end(),
      {
          {"java/lang/reflect/Method", "invoke", "unknown reflection"},
          {"java/lang/reflect/Constructor java/lang/Class", "newInstance", "unknown reflection"},
          {"java/lang/reflect/Field", "get*(Ljava/lang/Object;)* set*(Ljava/lang/Object;*",
           "unknown reflection"},
          {"java/lang/reflect/Proxy", "newProxyInstance", "unknown reflection"},
          {"java/lang/invoke/MethodHandle java/lang/invoke/VarHandle", "*([Ljava/lang/Object;)*",
           "unknown reflection"},
          // The sort of primitives forks only for `parallelSort`.
          {"java/util/Arrays", "sort([B* sort([C* sort([D* sort([F* sort([I* sort([J* sort([S*", harmless},
          // The parser is a large cycle, and all that it makes ends up in the pattern.
          {"java/util/regex/Pattern", "compile(Ljava/lang/String;*",
           "r = new result, parts = shared java/lang/Object, r.* = parts, r.* = a0, return r"},
          // Only a foreign charset gets to see the array.
          {"java/lang/String",
           "<init>([BLjava/nio/charset/Charset;)V <init>([BIILjava/nio/charset/Charset;)V", "trust last a1"},
          {"java/lang/String", "getBytes(Ljava/nio/charset/Charset;)*", "r = new [B, trust a1 r, return r"},
          // Its converters come out of a ThreadLocal, and only append characters.
          {"jdk/internal/math/FloatingDecimal sun/misc/FloatingDecimal", "appendTo",
           "call java/lang/Appendable.append(C)Ljava/lang/Appendable; a1 _"},
          // It asks the key's class, not the key, for its interfaces.
          {"java/util/HashMap java/util/concurrent/ConcurrentHashMap", "comparableClassFor", harmless},
          // Their bodies make the copy by reflection, which hides that it is an array of references.
          {"java/util/Arrays", "copyOf([Ljava/lang/Object;* copyOfRange([Ljava/lang/Object;*",
           "r = some [Ljava/lang/Object;, elements = a0.[], r.[] = elements, return r"},
      });
}

/// The JDK's machinery for linking, loading and security is large, and keeps nearly all that it gets.
void add_unread_code(Rows& rows) {
  rows.insert(
      rows.end(),
      {
          {"java/lang/invoke/* jdk/internal/reflect/* sun/reflect/* sun/invoke/* java/lang/ClassLoader "
           "jdk/internal/loader/* java/lang/Module java/util/ServiceLoader*",
           "*", "unknown reflection", -1, true},
          {"sun/security/* java/lang/SecurityManager java/security/Security java/security/Provider* "
           "javax/crypto/JceSecurity* sun/util/locale/provider/* sun/util/resources/* "
           "java/util/logging/LogManager* "
           "sun/net/* jdk/nio/* jdk/internal/jrtfs/*",
           "*", "unknown unknown-callee", -1, true},
      });
}

/// A tree bin holds the same entries as the list that it replaces, and each caller handles lists too,
/// in the same method. All that a tree adds is the calls of `compareTo`.
void add_tree_bins(Rows& rows) {
  const std::string compare = "peers java/lang/Comparable.compareTo(Ljava/lang/Object;)I ";
  const std::string plain = "java/util/HashMap$";
  const std::string concurrent = "java/util/concurrent/ConcurrentHashMap$";
  const auto keys_from = [](const std::string& first, const std::string& map) {
    return "node = " + first + ", node = node." + map + "Node#next, key = node." + map + "Node#key, ";
  };
  const auto treeify = [&](const std::string& map) {
    return keys_from("a1.[]", map) + compare + "key key, tree = new " + map + "TreeNode, tree." + map +
           "Node#next = node, ";
  };
  const auto look_up = [&](const std::string& first, const std::string& map, const std::string& key) {
    return keys_from(first, map) + compare + key +
           " key, call java/lang/Object.equals(Ljava/lang/Object;)Z " + key + " key, return node";
  };
  const std::string root = concurrent + "TreeBin#root";
  const char* const bin = "java/util/concurrent/ConcurrentHashMap$TreeBin";
  rows.insert(rows.end(),
              {
                  {"java/util/HashMap", "treeifyBin", treeify(plain) + "a1.[] = tree"},
                  {"java/util/HashMap$TreeNode", "getTreeNode", look_up("a0", plain, "a2")},
                  {"java/util/HashMap$TreeNode", "putTreeVal", look_up("a0", plain, "a4")},
                  {"java/util/HashMap$TreeNode", "split removeTreeNode", ""},
                  {"java/util/concurrent/ConcurrentHashMap", "treeifyBin",
                   treeify(concurrent) + "bin = new " + bin + ", bin." + root + " = tree, a1.[] = bin"},
                  {bin, "<init>", "a0." + root + " = a1"},
                  {bin, "find putTreeVal", look_up("a0." + root, concurrent, "a2")},
                  {bin, "removeTreeNode", ""},
                  // Growing only moves entries from one table to the next.
                  {"java/util/concurrent/ConcurrentHashMap", "transfer", ""},
                  {"java/util/concurrent/ConcurrentHashMap$TreeNode", "findTreeNode",
                   look_up("a0", concurrent, "a2")},
              });
}

/// A Formatter calls `toString` or `hashCode` of an argument, and more of those that it knows.
void add_formatting(Rows& rows) {
  const std::string arguments =
      std::string("e = last.[], text = ") + to_string +
      "e, call java/lang/Object.hashCode()I e, "
      "expose e java/util/Formattable java/util/Calendar java/util/Date java/time/temporal/TemporalAccessor "
      "java/math/BigInteger java/math/BigDecimal, ";
  const std::string message_arguments =
      std::string("e = last.[], ") + to_string +
      "e, call java/lang/Number.longValue()J e, call java/lang/Number.doubleValue()D e, "
      "expose e java/util/Date java/math/BigInteger java/math/BigDecimal, ";
  // The text and the format reach an Appendable of any class.
  const std::string printed =
      arguments + "escape a0 unknown-callee, escape a1 unknown-callee, escape text unknown-callee, ";
  rows.insert(rows.end(), {
                              {"java/lang/String", "format(Ljava/util/Locale;*",
                               arguments + "escape a0 static-field, " + fresh_string},
                              {"java/lang/String", "format formatted", arguments + fresh_string},
                              {"java/util/Formatter", "format(Ljava/util/Locale;*",
                               printed + "escape a2 unknown-callee, return a0"},
                              {"java/text/MessageFormat", "format(Ljava/lang/String;[Ljava/lang/Object;)*",
                               message_arguments + fresh_string},
                          });
}

/// A stream is a chain of stages that hold each other, their functions (`parts`) and their elements
/// (`items`). The order of flows does not matter, so a function is applied by the stage that gets it.
/// A parallel stream has escaped, and takes with it all that is stored in it. An operation with no
/// row of its own lets everything escape, since the real fields are not filled in.
void add_streams(Rows& rows) {
  const char* const support = "java/util/stream/StreamSupport";
  const char* const pipelines = "java/util/stream/*Pipeline java/util/stream/*Pipeline$*";
  // What a function throws comes out of the terminal operation, in whichever method that is.
  const std::string lazily = "catch thrown, escape thrown unknown-callee, ";
  const std::string start = lazily + "e = a0.items, a0.parts = a1, a0.parts = a2, a0.parts = a3, ";
  const std::string next = "r = stage, r.parts = a0, a0.parts = r, return r, ";
  const std::string same_items = start + next + "r.items = e, ";
  const std::string optional_of =
      "call java/util/Optional.ofNullable(Ljava/lang/Object;)Ljava/util/Optional; ";
  const std::string some_result = "r = new result, r = shared, return r, ";
  const std::string array_of_items = "items = some [Ljava/lang/Object;, items.[] = e, ";
  const std::string compare = "call java/lang/Comparable.compareTo(Ljava/lang/Object;)I e e, ";
  const auto source = [&](const std::string& spliterator, const std::string& consumer,
                          const std::string& iterator) {
    const std::string on_source = "call java/util/Spliterator.";
    // The JDK's iterator over a spliterator is a consumer that keeps what it is given.
    return lazily + "r = stage, r.parts = a0, return r, " +
           "sink = call java/util/Spliterators.iterator(Ljava/util/" + spliterator + ";)Ljava/util/" +
           iterator + "; a0, sink.parts = r, " + "call java/util/" + spliterator +
           ".forEachRemaining(Ljava/util/function/" + consumer + ";)V a0 sink, " + "call java/util/" +
           spliterator + ".tryAdvance(Ljava/util/function/" + consumer + ";)Z a0 sink, " + on_source +
           "characteristics()I a0, " + on_source + "getExactSizeIfKnown()J a0, " + on_source +
           "estimateSize()J a0, " + on_source + "getComparator()Ljava/util/Comparator; a0, ";
  };
  const auto collector_part = [](const std::string& name, const std::string& type) {
    return name + " = call java/util/stream/Collector." + name + "()Ljava/util/function/" + type +
           "; a1, a0.parts = " + name + ", ";
  };
  rows.insert(
      rows.end(),
      {
          {support, "stream(Ljava/util/Spliterator;Z)*",
           source("Spliterator", "Consumer", "Iterator") +
               "e = call java/util/Iterator.next()Ljava/lang/Object; sink, r.items = e",
           1},
          {support, "intStream(Ljava/util/Spliterator$OfInt;Z)*",
           source("Spliterator$OfInt", "IntConsumer", "PrimitiveIterator$OfInt"), 1},
          {support, "longStream(Ljava/util/Spliterator$OfLong;Z)*",
           source("Spliterator$OfLong", "LongConsumer", "PrimitiveIterator$OfLong"), 1},
          {support, "doubleStream(Ljava/util/Spliterator$OfDouble;Z)*",
           source("Spliterator$OfDouble", "DoubleConsumer", "PrimitiveIterator$OfDouble"), 1},
          {pipelines, "parallel", "escape a0 thread, return a0"},
          {pipelines, "sequential", "return a0"},
          {pipelines, "isParallel", harmless},
          {pipelines, "filter peek takeWhile dropWhile sorted(Ljava/util/Comparator;)*",
           same_items + "apply a1 e e"},
          {pipelines, "limit skip asLongStream asDoubleStream", same_items},
          {pipelines, "sorted", same_items + compare},
          {pipelines, "distinct",
           same_items + compare +
               "call java/lang/Object.hashCode()I e, call java/lang/Object.equals(Ljava/lang/Object;)Z e e"},
          {pipelines, "map mapToInt mapToLong mapToDouble mapToObj(Ljava/util/function/*Function;)*",
           start + next + "mapped = apply a1 e, r.items = mapped"},
          {pipelines, "boxed", start + next + "box = shared java/lang/Number, r.items = box"},
          {pipelines, "forEach forEachOrdered anyMatch allMatch noneMatch", start + "apply a1 e"},
          {pipelines, "count sum", harmless},
          {pipelines,
           "findFirst()Ljava/util/Optional; findAny()Ljava/util/Optional; m*(Ljava/util/Comparator;)*",
           start + "apply a1 e e, r = " + optional_of + "e, return r"},
          {pipelines, "reduce(Ljava/util/function/BinaryOperator;)*",
           start + "sum = e, sum = apply a1 sum e, a0.parts = sum, r = " + optional_of + "sum, return r"},
          {pipelines, "reduce(Ljava/lang/Object;*",
           start + "sum = a1, sum = apply a2 sum e, a0.parts = sum, return sum"},
          {pipelines, "reduce(*Operator;)Ljava/util/Optional*", start + "apply a1, " + some_result},
          {pipelines, "reduce", start + "apply a2"},
          {pipelines, "findFirst findAny min max average", some_result},
          {pipelines, "summaryStatistics toArray()[I toArray()[J toArray()[D", "r = new result, return r"},
          {pipelines, "toArray()*", start + array_of_items + "a0.parts = items, return items"},
          {pipelines, "toArray", start + "r = apply a1, r.[] = e, a0.parts = r, return r"},
          {pipelines, "toList",
           start + array_of_items +
               "r = call java/util/List.of([Ljava/lang/Object;)Ljava/util/List; items, return r"},
          {pipelines, "collect(Ljava/util/function/Supplier;*",
           start + "r = apply a1, apply a2 r e, a0.parts = r, return r"},
          {pipelines, "collect(Ljava/util/stream/Collector;)*",
           start + collector_part("supplier", "Supplier") + collector_part("accumulator", "BiConsumer") +
               collector_part("combiner", "BinaryOperator") + collector_part("finisher", "Function") +
               "traits = call java/util/stream/Collector.characteristics()Ljava/util/Set; a1, "
               "call java/util/Set.contains(Ljava/lang/Object;)Z traits _, "
               "r = call java/util/function/Supplier.get()Ljava/lang/Object; supplier, "
               "call java/util/function/BiConsumer.accept(Ljava/lang/Object;Ljava/lang/Object;)V "
               "accumulator r e, "
               "done = call java/util/function/Function.apply(Ljava/lang/Object;)Ljava/lang/Object; finisher "
               "r, a0.parts = r, return r, return done"},
          {pipelines, "*", "unknown unknown-callee"},
      });
}

}  // namespace

llvm::ArrayRef<ModelRow> model_table() {
  static const Rows table = [] {
    Rows rows;
    add_natives(rows);
    add_reflection(rows);
    add_unread_code(rows);
    add_tree_bins(rows);
    add_formatting(rows);
    add_streams(rows);
    return rows;
  }();
  return table;
}

}  // namespace jescape::analysis
