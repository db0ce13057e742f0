package models;

import static models.Support.*;
import static oracle.probe.Fate.*;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Proxy;
import java.security.Security;
import oracle.models.Case;

final class Unread {
    static Object field;

    static final class Keeper {
        Keeper(Object object) {
            keep(object);
        }
    }

    @Case(GlobalEscape)
    static void invokePassesArguments() throws ReflectiveOperationException {
        Support.class.getDeclaredMethod("keep", Object.class).invoke(null, new Object());
    }

    @Case(GlobalEscape)
    static void newInstancePassesArguments() throws ReflectiveOperationException {
        Keeper.class.getDeclaredConstructor(Object.class).newInstance(new Object());
    }

    @Case(GlobalEscape)
    static void setStoresInStaticField() throws ReflectiveOperationException {
        Unread.class.getDeclaredField("field").set(null, new Object());
    }

    @Case(GlobalEscape)
    static void newProxyInstanceCallsHandler() {
        Object captured = new Object();
        Proxy.newProxyInstance(null, new Class<?>[0], (self, method, arguments) -> keep(captured).toString())
                .toString();
    }

    @Case(GlobalEscape)
    static void invokeWithArgumentsPassesThem() throws Throwable {
        MethodHandles.lookup().findStatic(Support.class, "keep", MethodType.genericMethodType(1))
                .invokeWithArguments(new Object());
    }

    @Case(ArgEscape)
    static Object constantHoldsValue() {
        return MethodHandles.constant(Object.class, new Object());
    }

    @Case(GlobalEscape)
    static void setPropertyKeepsText() {
        Security.setProperty("key" + unique(), "value" + unique());
    }
}
