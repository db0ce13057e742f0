package oracle.probe;

import jdk.internal.misc.Unsafe;

/**
 * Tells whether an object was made after a given moment, even by code that is not instrumented.
 *
 * <p>Between two collections the serial collector hands a thread ever higher addresses, so an object is younger than a
 * marker exactly when it lies between that marker and a new one. It needs uncompressed pointers.
 */
final class Moment {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();

    private final Object[] slot = new Object[1];
    private final long address = addressOf(this);

    /** False where a collection has moved things, since nothing is known then. */
    boolean precedes(Object object) {
        long candidate = addressOf(object);
        long now = addressOf(new Object());
        return address < candidate && candidate < now && addressOf(this) == address;
    }

    private long addressOf(Object object) {
        slot[0] = object;
        long bits = UNSAFE.getLongVolatile(slot, Unsafe.ARRAY_OBJECT_BASE_OFFSET);
        slot[0] = null;
        return bits;
    }
}
