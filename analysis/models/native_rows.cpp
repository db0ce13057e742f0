// The JDK's native methods, and Unsafe. A native method with no row lets its arguments escape.
#include "analysis/models/table.h"

namespace jescape::analysis {
namespace {

constexpr auto native = ModelRow::Holds::IfNative;
constexpr llvm::StringLiteral unsafe = "jdk/internal/misc/Unsafe sun/misc/Unsafe";
constexpr script::Word put_last = "a1.* = last";
constexpr script::Word get_any = "r = a1.*, return r";

const ModelRow rows[] = {
    {"java/lang/Object java/lang/Throwable", "hashCode notify notifyAll wait wait0 getStackTraceDepth",
     harmless, native},
    {"java/lang/Object", "getClass", "r = constant result, return r", native},
    {"java/lang/Object", "clone", "r = clone a0, contents = a0.*, r.* = contents, return r", native},
    {"java/lang/System", "arraycopy", "elements = a0.[], a2.[] = elements", native},
    {"java/lang/System", "identityHashCode", harmless, native},
    {"java/lang/Class", "isInstance", harmless, native},
    {"java/lang/String", "intern", "escape interned a0, r = shared result, return r", native},
    {"java/lang/Thread", "holdsLock", harmless, native},
    {"java/lang/Thread", "start start0", "unknown thread"},
    {"java/lang/ThreadLocal", "set", "unknown thread"},
    {"java/lang/Throwable", "fillInStackTrace", "return a0", native},
    {"java/lang/Throwable java/lang/NullPointerException", "getStackTraceElement getExtendedNPEMessage",
     "r = shared result, return r", native},
    {"java/lang/StackTraceElement", "initStackTraceElements",
     "e = a0.[], any = shared java/lang/Object, e.* = any", native},
    {"java/lang/ref/Reference java/lang/ref/PhantomReference", "refersTo0", harmless, native},
    {"java/security/AccessController", "ensureMaterializedForStackWalk", harmless, native},

    {"java/lang/reflect/Array", "newArray", "r = some result, return r", native},
    {"java/lang/reflect/Array", "multiNewArray", "r = some result, r.[] = r, return r", native},
    // An element of a primitive type comes in a new box.
    {"java/lang/reflect/Array", "get", "r = a0.[], r = shared result, return r", native},
    {"java/lang/reflect/Array", "set", "a0.[] = a2", native},
    {"java/lang/reflect/Array", "get* set*", harmless, native},

    {unsafe, "getReference* getObject*", get_any},
    {unsafe, "putReference* putObject* putOrderedObject *ompareAndS*Reference* *ompareAndS*Object*",
     put_last},
    {unsafe,
     "compareAndExchangeReference* compareAndExchangeObject* getAndSetReference* getAndSetObject*",
     {put_last, get_any}},
    {unsafe,
     "*Boolean* *Byte* *Short* *Char* *Int* *Long* *Float* *Double* getAddress putAddress copyMemory* "
     "copySwapMemory* setMemory*",
     harmless},

    {"java/io/FileInputStream java/io/FileOutputStream java/io/RandomAccessFile",
     "readBytes readBytes0 writeBytes writeBytes0 read0 write0 write", harmless, native},
    {"java/io/UnixFileSystem",
     "getBooleanAttributes0 checkAccess* getLastModifiedTime* getLength* delete0 createDirectory* rename0",
     harmless, native},
    {"java/io/UnixFileSystem", "list*", "r = shared result, return r", native},
    {"java/util/zip/CRC32 java/util/zip/Adler32", "updateBytes updateBytes0", harmless, native},
    {"java/util/zip/Inflater java/util/zip/Deflater", "*flateBytes* *flateBufferBytes setDictionary",
     harmless, native},
};

}  // namespace

llvm::ArrayRef<ModelRow> native_rows() { return rows; }

}  // namespace jescape::analysis
