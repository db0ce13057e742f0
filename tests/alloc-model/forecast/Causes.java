import java.lang.invoke.MethodHandle;
import java.lang.ref.WeakReference;
import java.util.Arrays;

/** One method for each cause and doubt that Hot.java does not show. */
public class Causes {
  static final class Cell {
    int value;
    Cell next;

    Cell(int value) { this.value = value; }
  }

  static Object a;
  static Object b;
  static Object c;

  static native int outside(Cell cell);

  static int passedToNative(int n) { return outside(new Cell(n)); }
  static int callsNative() { return outside(null); }
  static int callsHandle(MethodHandle handle) throws Throwable { return (int) handle.invokeExact(); }
  static boolean passedToUnknown(Object other, int n) { return other.equals(new Cell(n)); }
  static int comparedWhole(byte n, byte[] other) { return Arrays.equals(new byte[] {n, 1}, other) ? 1 : 0; }
  static int holdsItself(int n) { Cell cell = new Cell(n); cell.next = cell; return cell.value; }
  static int concatenated(int n) { return ("n" + (n & 7)).length(); }
  static boolean weak(Object held) { return new WeakReference<>(held).get() == null; }

  static int nested(int n) {
    Cell outer = new Cell(0);
    outer.next = new Cell(1);
    outer.next.next = new Cell(n);
    return outer.next.next.value;
  }

  /** Each store of a reference takes the collector's barrier, so this is short bytecode and long machine code. */
  static int manyStores(Cell cell, Object o, boolean all) {
    if (all) { a = o; b = o; }
    a = o; b = o; c = o; a = o; b = o; c = o; a = o; b = o; c = o; a = o; b = o; c = o;
    a = o; b = o; c = o; a = o; b = o; c = o; a = o; b = o; c = o; a = o; b = o; c = o;
    return cell.value;
  }

  static int viaManyStores(int n, Object o) { return manyStores(new Cell(n), o, true); }
  static int viaMostStores(int n, Object o) { return manyStores(new Cell(n), o, false); }

  static Exception failure() { return new Exception(); }
  static void givesCause(int n, Throwable cause) { a = new int[n]; b = failure().initCause(cause); }

  static void fill(int n) { for (int i = 0; i < n; i++) { c = new long[2]; } }

  static void mixed(int n, Runnable unknown) {
    unknown.run();
    if (a == null) { a = new byte[1]; }
    b = new int[1];
    if (n > 5) { b = new short[1]; }
    for (int i = 0; i < n; i++) { fill(i); }
  }
}
