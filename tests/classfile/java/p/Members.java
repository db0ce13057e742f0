package p;

import java.lang.invoke.MethodHandle;
import java.util.function.IntFunction;

public class Members {
  @interface Inner { String[] value(); }
  @interface Outer { Inner[] nested(); Thread.State state(); }
  interface Constants { Object SHARED = new Object(); }
  static class Base { static Object SHARED; int inherited; @Override protected void finalize() { inherited++; } }
  static class Derived extends Base {}
  static class Quiet extends Base { @Override protected void finalize() {} }
  static class Implementor implements Constants {}
  record Pair(int left) {}

  static final long BIG = -1L << 40;
  static final String TEXT = "gr\u00f6\u00dfe\0\ud835\udcb3";

  @Outer(nested = {@Inner({"a", "b"}), @Inner({})}, state = Thread.State.NEW)
  @Deprecated
  int lines(long wide, String label) {
    int local = label.length(); // Line 22.
    return local + (int) wide;
  }

  static Object references(MethodHandle handle, Derived derived, int[] array, java.util.ArrayList<?> list) throws Throwable {
    handle.invokeExact(1, "");
    IntFunction<String> function = number -> derived + ":" + array[number];
    return new Object[] {function, derived.inherited, Implementor.SHARED, array.clone(), list.stream()};
  }
}
