package models;

import static models.Support.*;
import static oracle.probe.Fate.*;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.ref.PhantomReference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.security.AccessControlContext;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.security.ProtectionDomain;
import java.util.concurrent.locks.LockSupport;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import oracle.models.Case;

@SuppressWarnings("removal")
final class Natives {
    private static final ThreadLocal<Object> LOCAL = new ThreadLocal<>();
    private static final WeakReference<Object> WEAK = new WeakReference<>(LOCAL);
    private static final PhantomReference<Object> PHANTOM = new PhantomReference<>(LOCAL, null);
    private static final Deflater DEFLATER = new Deflater(1, true);
    private static final Inflater INFLATER = new Inflater(true);
    private static final String FILE = System.getProperty("java.io.tmpdir") + "/bytes";

    static final class Sheep implements Cloneable {
        Object wool;

        Sheep twin() throws CloneNotSupportedException {
            return (Sheep) clone();
        }
    }

    @Case(NoEscape)
    static void hashCodeAndMonitor() throws InterruptedException {
        Object object = new Object();
        synchronized (object) {
            object.hashCode();
            object.notify();
            object.notifyAll();
            object.wait(1);
        }
    }

    @Case(GlobalEscape)
    static void getClassIsShared() {
        Object object = new Object();
        synchronized (never() ? object : object.getClass()) {
            unique();
        }
    }

    @Case(GlobalEscape)
    static void cloneSharesFields() throws CloneNotSupportedException {
        Sheep sheep = new Sheep();
        sheep.wool = new Object();
        keep(sheep.twin().wool);
    }

    @Case(ArgEscape)
    static Object cloneSharesElements() {
        return new Object[] {new Object()}.clone();
    }

    @Case(ArgEscape)
    static void arraycopyFillsTarget(Object[] target) {
        System.arraycopy(new Object[] {new Object()}, 0, target, 0, 1);
    }

    @Case(NoEscape)
    static int identityHashCodeKeepsNothing() {
        return System.identityHashCode(new Object());
    }

    @Case(NoEscape)
    static boolean isInstanceKeepsNothing() {
        return String.class.isInstance(new Object());
    }

    @Case(GlobalEscape)
    static void internKeepsText() {
        ("key" + unique()).intern();
    }

    private static String freshOrInterned() {
        return never() ? new String() : ("key" + unique()).intern();
    }

    @Case(GlobalEscape)
    static void internReturnsRecentText() {
        freshOrInterned();
    }

    @Case(NoEscape)
    static boolean holdsLockKeepsNothing() {
        return Thread.holdsLock(new Object());
    }

    static final class Worker extends Thread {
        volatile Object task;

        @Override
        public void run() {
            while (task != null) {
                LockSupport.park();
            }
        }

        void startOn(Object given) {
            task = given;
            start();
        }
    }

    @Case(GlobalEscape)
    static void startKeepsThreadAlive() {
        new Worker().startOn(new Object());
    }

    @Case(GlobalEscape)
    static void setKeepsValueInThread() {
        new InheritableThreadLocal<>().set(new Object());
    }

    @Case(ArgEscape)
    static Object fillInStackTraceReturnsItself() {
        return new Failure(new Object()).fillInStackTrace();
    }

    private static String freshOrMessage(NullPointerException exception) {
        return never() ? new String() : keep(exception.getMessage());
    }

    @Case(GlobalEscape)
    static void getExtendedNPEMessageIsRecent() {
        try {
            (never() ? "" : null).length();
        } catch (NullPointerException exception) {
            freshOrMessage(exception);
        }
        freshOrMessage(new NullPointerException());
    }

    @Case(GlobalEscape)
    static void initStackTraceElementsSetsNames() {
        Object captured = new Object();
        new Throwable().getStackTrace()[0].getMethodName().transform(name -> keep(captured));
    }

    @Case(NoEscape)
    static boolean refersTo0KeepsNothing() {
        return WEAK.refersTo(new Object()) || PHANTOM.refersTo(new Object());
    }

    @Case(ArgEscape)
    static Object ensureMaterializedForStackWalkKeepsNothing() {
        Object result = new Object();
        return AccessController.doPrivileged((PrivilegedAction<Object>) () -> result,
                new AccessControlContext(new ProtectionDomain[0]));
    }

    @Case(GlobalEscape)
    static void newArrayHoldsElements() {
        Object[] array = (Object[]) Array.newInstance(Object.class, 1);
        array[0] = new Object();
        keep(array[0]);
    }

    @Case(GlobalEscape)
    static void multiNewArrayHoldsRows() {
        Object[][] grid = (Object[][]) Array.newInstance(Object.class, 1, 1);
        grid[0][0] = new Object();
        keep(grid[0]);
    }

    @Case(ArgEscape)
    static Object getReturnsElement() {
        return Array.get(new Object[] {new Object()}, 0);
    }

    private static Object freshOrKeptBox() {
        return never() ? new Object() : keep(Array.get(new int[] {unique()}, 0));
    }

    @Case(GlobalEscape)
    static void getMakesBox() {
        freshOrKeptBox();
    }

    @Case(ArgEscape)
    static void setStoresElement(Object[] array) {
        Array.set(array, 0, new Object());
    }

    @Case(NoEscape)
    static long getLongKeepsNothing() {
        int[] array = new int[1];
        Array.setInt(array, 0, Array.getLength(array));
        return Array.getLong(array, 0);
    }

    @Case(NoEscape)
    static boolean list0KeepsNothing() {
        return new File(FILE + unique()).list() == null & new File(".").list() == null;
    }

    @Case(NoEscape)
    static void writeBytesKeepsNothing() throws IOException {
        writeAndRead(new byte[8]);
    }

    private static void writeAndRead(byte[] bytes) throws IOException {
        try (var out = new FileOutputStream(FILE); var in = new FileInputStream(FILE);
                var both = new RandomAccessFile(FILE, "rw")) {
            out.write(bytes);
            in.read(bytes);
            both.write(bytes);
            both.read(bytes);
        }
    }

    @Case(NoEscape)
    static boolean getBooleanAttributes0KeepsNothing() {
        File file = new File(FILE + unique());
        File renamed = new File(FILE + unique());
        return file.mkdir() & file.exists() & file.canRead() & file.length() < file.lastModified()
                & file.renameTo(renamed) & renamed.delete();
    }

    @Case(NoEscape)
    static void updateBytesKeepsNothing() {
        new CRC32().update(new byte[8], 0, 8);
        new Adler32().update(new byte[8], 0, 8);
    }

    @Case(NoEscape)
    static void setDictionaryAndCodecsKeepNothing() throws DataFormatException {
        DEFLATER.reset();
        DEFLATER.setDictionary(new byte[8]);
        DEFLATER.deflate(new byte[8]);
        INFLATER.setDictionary(new byte[8]);
        INFLATER.inflate(new byte[8]);
    }
}
