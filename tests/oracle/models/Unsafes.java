package models;

import static models.Support.*;
import static oracle.probe.Fate.*;

import java.lang.reflect.Field;
import jdk.internal.misc.Unsafe;
import oracle.models.Case;

@SuppressWarnings("removal")
final class Unsafes {
    private static final Unsafe UNSAFE = Unsafe.getUnsafe();
    private static final sun.misc.Unsafe PUBLIC_UNSAFE = publicUnsafe();
    private static final long ITEM = UNSAFE.objectFieldOffset(Box.class, "item");
    private static final long COUNT = UNSAFE.objectFieldOffset(Box.class, "count");
    private static final long ELEMENT = Unsafe.ARRAY_OBJECT_BASE_OFFSET;
    private static final long BYTE = Unsafe.ARRAY_BYTE_BASE_OFFSET;
    private static final long CHARACTERS = UNSAFE.objectFieldOffset(String.class, "value");
    private static final String SHARED_TEXT = new String();

    static final class Box {
        Object item;
        int count;

        Box(Object item) {
            this.item = item;
        }
    }

    private static sun.misc.Unsafe publicUnsafe() {
        try {
            Field field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (sun.misc.Unsafe) field.get(null);
        } catch (ReflectiveOperationException cause) {
            throw new AssertionError(cause);
        }
    }

    @Case(GlobalEscape)
    static void getReferenceReadsAnyField() {
        keep(UNSAFE.getReference(new Box(new Object()), ITEM));
        keep(UNSAFE.getReferenceAcquire(new Object[] {new Object()}, ELEMENT));
        keep(PUBLIC_UNSAFE.getObjectVolatile(new Box(new Object()), ITEM));
    }

    @Case(ArgEscape)
    static Object putReferenceWritesAnyField() {
        Box[] boxes = {new Box(null), new Box(null), new Box(null), new Box(null), new Box(null)};
        UNSAFE.putReferenceRelease(boxes[0], ITEM, new Object());
        UNSAFE.compareAndSetReference(boxes[1], ITEM, null, new Object());
        PUBLIC_UNSAFE.putObject(boxes[2], ITEM, new Object());
        PUBLIC_UNSAFE.putOrderedObject(boxes[3], ITEM, new Object());
        PUBLIC_UNSAFE.compareAndSwapObject(boxes[4], ITEM, null, new Object());
        return boxes;
    }

    @Case(ArgEscape)
    static String putObjectFillsString() {
        String text = new String();
        PUBLIC_UNSAFE.putObject(text, CHARACTERS, new byte[1]);
        return text;
    }

    @Case(GlobalEscape)
    static void putObjectFillsSharedString() {
        PUBLIC_UNSAFE.putObject(SHARED_TEXT, CHARACTERS, new byte[1]);
    }

    @Case(GlobalEscape)
    static void getAndSetReferenceReturnsOldValue() {
        keep(UNSAFE.getAndSetReference(new Box(new Object()), ITEM, null));
        keep(PUBLIC_UNSAFE.getAndSetObject(new Box(new Object()), ITEM, null));
        keep(UNSAFE.compareAndExchangeReference(new Box(new Object()), ITEM, null, null));
    }

    @Case(ArgEscape)
    static Object compareAndExchangeReferenceStoresNewValue(Object[] array) {
        UNSAFE.compareAndExchangeReference(array, ELEMENT, null, new Object());
        String text = new String();
        UNSAFE.getAndSetReference(text, CHARACTERS, new byte[1]);
        return text;
    }

    @Case(NoEscape)
    static long getAndAddIntAndOtherPrimitives() {
        Box box = new Box(new Object());
        UNSAFE.getAndAddInt(box, COUNT, 1);
        PUBLIC_UNSAFE.compareAndSwapInt(box, COUNT, 1, 2);
        byte[] bytes = new byte[16];
        UNSAFE.setMemory(bytes, BYTE, 8, (byte) 1);
        UNSAFE.copyMemory(new byte[8], BYTE, bytes, BYTE, 8);
        UNSAFE.copySwapMemory(new byte[8], BYTE, bytes, BYTE, 8, 4);
        return UNSAFE.getLongUnaligned(bytes, BYTE + 1);
    }
}
