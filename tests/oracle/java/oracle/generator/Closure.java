package oracle.generator;

import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import jdk.internal.misc.Unsafe;

/** The objects that can be reached from some roots. It runs no code of theirs. */
public final class Closure {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    /** These lead to all of the JVM, or to the collector's own lists. */
    private static final Set<Class<?>> OPAQUE = Set.of(Class.class, ClassLoader.class, Module.class, Thread.class,
            Reference.class, String.class, Object.class);

    private static final ClassValue<long[]> REFERENCE_OFFSETS = new ClassValue<>() {
        @Override
        protected long[] computeValue(Class<?> type) {
            if (OPAQUE.contains(type)) {
                return type == Reference.class ? new long[] {UNSAFE.objectFieldOffset(type, "referent")} : new long[0];
            }
            LongStream own = Arrays.stream(type.getDeclaredFields())
                    .filter(field -> !Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive())
                    .mapToLong(UNSAFE::objectFieldOffset);
            return LongStream.concat(own, Arrays.stream(get(type.getSuperclass()))).toArray();
        }
    };

    private static final long THREAD_LOCALS = UNSAFE.objectFieldOffset(Thread.class, "threadLocals");

    private final Set<Object> members = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Object> inOrder = new ArrayList<>();
    private int visited;
    private boolean metAgain;

    public boolean contains(Object object) {
        return members.contains(object);
    }

    /** What has been found so far, in the order of finding. */
    public List<Object> members() {
        return inOrder;
    }

    /** Adds what the roots reach. True if that is a forest of its own: no holder in it was reached twice. */
    public boolean addAll(List<Object> roots) {
        metAgain = false;
        roots.forEach(this::add);
        while (visited < inOrder.size()) {
            Object holder = inOrder.get(visited++);
            if (holder instanceof Object[] elements) {
                for (Object element : elements) {
                    add(element);
                }
            } else {
                for (long offset : REFERENCE_OFFSETS.get(holder.getClass())) {
                    add(UNSAFE.getReference(holder, offset));
                }
            }
        }
        return !metAgain;
    }

    /** The values of these static fields, and the current thread's {@code ThreadLocal}s. */
    static List<Object> globalRoots(List<Field> statics) {
        List<Object> roots = new ArrayList<>();
        for (Field field : statics) {
            roots.add(UNSAFE.getReference(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field)));
        }
        roots.add(UNSAFE.getReference(Thread.currentThread(), THREAD_LOCALS));
        return roots;
    }

    private void add(Object object) {
        if (object == null) {
            return;
        }
        if (members.add(object)) {
            inOrder.add(object);
        } else if (object instanceof Object[] array ? array.length > 0
                : REFERENCE_OFFSETS.get(object.getClass()).length > 0) {
            metAgain = true;
        }
    }
}
