// Code that is not read: its arguments escape, and its result is any object.
#include "analysis/models/table.h"

namespace jescape::analysis {
namespace {

const ModelRow rows[] = {
    {"java/lang/reflect/Method", "invoke", "unknown reflection"},
    {"java/lang/reflect/Constructor java/lang/Class", "newInstance", "unknown reflection"},
    {"java/lang/reflect/Field", "get*(Ljava/lang/Object;)* set*(Ljava/lang/Object;*", "unknown reflection"},
    {"java/lang/reflect/Proxy", "newProxyInstance", "unknown reflection"},
    // The machinery for linking, loading and security is large, and keeps nearly all that it gets.
    {"java/lang/invoke/* jdk/internal/reflect/* sun/reflect/* sun/invoke/* java/lang/ClassLoader "
     "jdk/internal/loader/* java/lang/Module java/util/ServiceLoader*",
     "*", "unknown reflection", ModelRow::Holds::IfNotInput},
    {"sun/security/* java/lang/SecurityManager java/security/Security java/security/Provider* "
     "javax/crypto/JceSecurity* sun/util/locale/provider/* sun/util/resources/* "
     "java/util/logging/LogManager* sun/net/*",
     "*", "unknown unknown-callee", ModelRow::Holds::IfNotInput},
};

}  // namespace

llvm::ArrayRef<ModelRow> unread_rows() { return rows; }

}  // namespace jescape::analysis
