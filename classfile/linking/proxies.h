// The signs that a framework may make a class at run time: a `java.lang.reflect.Proxy`, a mock, or a subclass
// with interceptors. Such a class is code out of sight, in the closed world too.
#pragma once

#include <array>

#include "classfile/class.h"

namespace jescape::classfile {

/// The JDK's classes with a static method that makes a proxy of an interface that it is given.
inline constexpr std::array<llvm::StringLiteral, 5> proxy_makers = {
    "java/lang/reflect/Proxy", "java/lang/invoke/MethodHandleProxies", "java/beans/EventHandler",
    "javax/management/JMX", "javax/management/MBeanServerInvocationHandler"};
/// RMI makes a stub of each interface below this.
inline constexpr llvm::StringLiteral remote_interface = "java/rmi/Remote";

/// The class or one of its instance methods has an annotation that a framework may act on.
bool is_marked_for_framework(const Class& type);

/// `host` gives the interface to code that may implement it: as a class literal, as a value of an annotation,
/// or as the type of an annotated field.
bool hands_over(const Class& host, const Class& interface);

/// `host` makes proxies of interfaces that it finds by reflection, and so of any.
bool proxies_any_interface(const Class& host);

/// `host` makes objects of the class for itself, rather than in a factory method that a container calls.
bool instantiates(const Class& host, const Class& type);

}  // namespace jescape::classfile
