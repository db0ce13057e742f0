package oracle.probe;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.objectweb.asm.Type;

/** The calls that {@link MethodRewriter} plants. */
public final class Probe {
    /** For each class, whether each of its methods is synchronized, by name and descriptor. */
    private static final ClassValue<Map<String, Boolean>> SYNCHRONIZED = new ClassValue<>() {
        @Override
        protected Map<String, Boolean> computeValue(Class<?> type) {
            Map<String, Boolean> methods = new HashMap<>();
            if (type.getSuperclass() != null) {
                methods.putAll(get(type.getSuperclass()));
            }
            try {
                for (Method method : type.getDeclaredMethods()) {
                    methods.put(method.getName() + Type.getMethodDescriptor(method),
                            Modifier.isSynchronized(method.getModifiers()));
                }
            } catch (NoClassDefFoundError optionalDependency) {
                return Map.of();
            }
            return methods;
        }
    };

    private static volatile Function<Object[], Invocation> judge;

    private Probe() {}

    /** {@code begin} is given {@code this} and the reference parameters of each invocation. */
    public static void judgeWith(Function<Object[], Invocation> begin) {
        judge = begin;
    }

    public static Invocation enter(Object[] arguments) {
        return judge.apply(arguments);
    }

    public static void exit(Object outcome, Invocation invocation) {
        invocation.end(outcome);
    }

    public static void fail(Object exception, Invocation invocation) {
        invocation.threw = true;
        invocation.end(exception);
    }

    public static void calls(Invocation invocation, int id) {
        invocation.calls(Site.withId(id));
    }

    public static void moves(Object value, Invocation invocation, int id) {
        if (value != null) {
            invocation.moves(Site.withId(id), value);
        }
    }

    /** The object was allocated or locked here. */
    public static void touched(Object object, Invocation invocation, int id) {
        Site site = Site.withId(id);
        if (object != null && invocation.samples(site)) {
            invocation.watch(site, object);
        }
    }

    public static void dispatching(Object receiver, Invocation invocation, int id) {
        if (receiver != null && SYNCHRONIZED.get(receiver.getClass()).getOrDefault(Site.withId(id).callee, false)) {
            touched(receiver, invocation, id);
        }
    }

    public static void calling(Invocation invocation, int id) {
        invocation.callBegan = invocation.samples(Site.withId(id)) ? new Moment() : null;
    }

    public static void returned(Object result, Invocation invocation, int id) {
        if (invocation.callBegan != null && invocation.callBegan.precedes(result)) {
            invocation.watch(Site.withId(id), result);
        }
    }
}
