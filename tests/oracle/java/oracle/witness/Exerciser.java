package oracle.witness;

import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.*;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.jar.JarFile;
import java.util.regex.Pattern;

/**
 * A workload for any library of pure computation: it calls each public constructor and method with sample values, with
 * the results of earlier calls, and with callbacks that keep what they are given.
 *
 * <p>Usage: {@code Exerciser JAR CLASSES}. The second is a regular expression, which must leave out classes that touch
 * files or threads, or that reach into objects by reflection.
 */
public final class Exerciser {
    private static final int ROUNDS = 4;
    private static final int REMEMBERED_OF_A_CLASS = 2;
    private static final int PATIENCE_SECONDS = 3;
    private static final String[] TEXTS = {"a", "Hello, wide World", "12", "x.y=1.5; z", "yyyy-MM-dd HH:mm", "%s", ""};

    private final Random random = new Random(1);
    private final List<Object> remembered = new ArrayList<>();
    private final Map<Class<?>, Integer> rememberedCounts = new HashMap<>();
    private final Deque<Object> keptByCallbacks = new ArrayDeque<>();

    private Exerciser() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Exerciser exerciser = new Exerciser();
        List<Executable> members = publicMembers(args[0], Pattern.compile(args[1]));
        for (int round = 0; round < ROUNDS; round++) {
            for (Iterator<Executable> each = members.iterator(); each.hasNext();) {
                if (!exerciser.endsInTime(each.next())) {
                    each.remove();
                }
            }
        }
        System.exit(0);
    }

    private static List<Executable> publicMembers(String jar, Pattern wanted) throws IOException {
        Set<Executable> members = new TreeSet<>(Comparator.comparing(Executable::toString));
        try (JarFile archive = new JarFile(jar)) {
            for (String entry : archive.stream().map(Object::toString).filter(name -> name.endsWith(".class")).toList()) {
                String name = entry.substring(0, entry.lastIndexOf('.')).replace('/', '.');
                try {
                    if (wanted.matcher(name).matches()) {
                        Class<?> type = Class.forName(name, false, Exerciser.class.getClassLoader());
                        if (Modifier.isPublic(type.getModifiers())) {
                            members.addAll(List.of(type.getConstructors()));
                            members.addAll(List.of(type.getMethods()));
                        }
                    }
                } catch (ClassNotFoundException | LinkageError cause) {
                    System.err.println("exerciser: " + name + " is left out: " + cause);
                }
            }
        }
        members.removeIf(member -> member.getDeclaringClass() == Object.class
                || member.getName().matches("(?i).*(reflection|print).*"));
        return new ArrayList<>(members);
    }

    /** Some sample calls never end, such as draining an iterator that cycles. Only {@code stop} ends those. */
    @SuppressWarnings({"deprecation", "removal"})
    private boolean endsInTime(Executable member) throws InterruptedException {
        FutureTask<Object> call = new FutureTask<>(() -> call(member));
        Thread thread = new Thread(null, call, "call", 256 * 1024);
        thread.start();
        try {
            remember(call.get(PATIENCE_SECONDS, TimeUnit.SECONDS));
        } catch (ExecutionException refused) {
            return true; // The paths to an exception are worth watching too.
        } catch (TimeoutException endless) {
            thread.stop();
            thread.join();
            return false;
        }
        return true;
    }

    private Object call(Executable member) throws ReflectiveOperationException {
        Object[] arguments = Arrays.stream(member.getParameterTypes()).map(this::sample).toArray();
        if (member instanceof Constructor<?> constructor) {
            return constructor.newInstance(arguments);
        }
        Object receiver = Modifier.isStatic(member.getModifiers()) ? null : recall(member.getDeclaringClass());
        return ((Method) member).invoke(receiver, arguments);
    }

    private void remember(Object result) {
        // Numbers would come back as sizes, and a large one would fill the heap.
        if (result != null && !result.getClass().getName().startsWith("java.") && !result.getClass().isArray()
                && rememberedCounts.merge(result.getClass(), 1, Integer::sum) <= REMEMBERED_OF_A_CLASS) {
            remembered.add(result);
        }
    }

    private Object recall(Class<?> type) {
        return pick(remembered, type);
    }

    private Object pick(List<Object> values, Class<?> type) {
        List<Object> fitting = new ArrayList<>();
        for (Object value : values) {
            if (type.isInstance(value)) {
                fitting.add(value);
            }
        }
        return fitting.isEmpty() ? null : fitting.get(random.nextInt(fitting.size()));
    }

    private Object sample(Class<?> type) {
        if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), 3);
            for (int i = 0; i < 3; i++) {
                Array.set(array, i, sample(type.getComponentType()));
            }
            return array;
        }
        if (type == Object.class || type == String.class || type == Comparable.class) {
            return TEXTS[random.nextInt(TEXTS.length)];
        }
        Object value = pick(plainValues(), MethodType.methodType(type).wrap().returnType());
        if (value == null && (!type.isInterface() || random.nextBoolean())) {
            value = recall(type);
        }
        return value == null && type.isInterface() ? callback(type) : value;
    }

    private List<Object> plainValues() {
        int small = random.nextInt(4);
        List<Object> list = new ArrayList<>(Arrays.asList((Object[]) TEXTS).subList(small, small + 3));
        return List.of(small, (long) small, (short) small, (byte) small, small + 0.5f, small + 0.5, "a ,x".charAt(small),
                random.nextBoolean(), list, list.iterator(), new TreeSet<>(list), new LinkedList<>(list),
                new TreeMap<>(Map.of("a", "12", "%s", list)), new StringBuffer("some text"), new StringBuilder("more"),
                Locale.US, TimeZone.getTimeZone("UTC"), new Date(86_400_000_123L * small), new GregorianCalendar(2001, small, 3),
                ArrayList.class, new IllegalStateException("outer", new IOException("inner")));
    }

    private Object callback(Class<?> type) {
        return Proxy.newProxyInstance(Exerciser.class.getClassLoader(), new Class<?>[] {type}, (self, method, given) -> {
            keptByCallbacks.addLast(given == null ? new Object[0] : given);
            if (keptByCallbacks.size() > 256) {
                keptByCallbacks.removeFirst();
            }
            return method.getReturnType() == void.class ? null : sample(method.getReturnType());
        });
    }
}
