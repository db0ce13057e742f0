package cases;

import java.io.*;
import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.nio.charset.*;
import java.text.MessageFormat;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.*;
import java.util.regex.Pattern;
import java.util.zip.*;

/** The models of natives, reflection and formatting. */
public final class Models {
  static Object sink;

  static class Sheep implements Cloneable {
    Object wool;

    Sheep twin() throws CloneNotSupportedException {
      return (Sheep) clone();
    }
  }

  static int harmlessNatives() throws InterruptedException {
    Object value = new Object(); // expect NoEscape Object
    value.wait(1);
    value.notifyAll();
    if (Thread.holdsLock(value) || value.getClass().isInstance(value)) return value.hashCode();
    return System.identityHashCode(value);
  }

  static void cloned() throws CloneNotSupportedException {
    Sheep sheep = new Sheep(); // expect NoEscape Sheep
    sheep.wool = new int[1]; // expect GlobalEscape int[]
    sink = sheep.twin().wool; // expect NoEscape Sheep
  }

  static void copied(Object[] target) {
    Object[] source = new Object[1]; // expect NoEscape Object[]
    source[0] = new int[1]; // expect ArgEscape int[]
    System.arraycopy(source, 0, target, 0, 1);
  }

  static void copiedIntoNewArray() {
    Object[] source = new Object[1]; // expect NoEscape Object[]
    source[0] = new int[1]; // expect GlobalEscape int[]
    sink = Arrays.copyOfRange(source, 0, 1)[0]; // expect NoEscape Object[]
  }

  static void reflectiveArrays() {
    Object row = Array.newInstance(Object.class, 1); // expect NoEscape Object
    Array.set(row, Array.getLength(row) - 1, new int[1]); // expect GlobalEscape int[]
    sink = Array.get(row, 0);
    Object[][] grid = (Object[][]) Array.newInstance(Object.class, 1, 1);
    grid[0][0] = new long[1]; // expect GlobalEscape long[]
    sink = grid[0];
  }

  static void interned(int n) {
    String key = "key" + n; // expect GlobalEscape String interned
    key.intern();
  }

  static void threads(ThreadLocal<Object> any) {
    int[] seen = new int[1]; // expect GlobalEscape int[]
    new Thread(() -> seen[0]++).start(); // expect GlobalEscape Thread thread
    new ThreadLocal<Object>().set(new long[1]); // expect GlobalEscape long[] thread
  }

  static boolean references() {
    WeakReference<Object> weak = new WeakReference<>(new int[1]); // expect GlobalEscape int[] reference
    return weak.refersTo(new long[1]); // expect NoEscape long[]
  }

  static int stackTrace() {
    Throwable here = new NullPointerException(); // expect NoEscape NullPointerException
    return here.getStackTrace().length + here.getMessage().length();
  }

  static void throughUnsafeAndVarHandles() {
    AtomicReference<Object> one = new AtomicReference<>(); // expect NoEscape AtomicReference
    one.compareAndSet(null, new int[1]); // expect GlobalEscape int[]
    sink = one.get();
    AtomicReferenceArray<Object> many = new AtomicReferenceArray<>(1);
    many.set(0, new long[1]); // expect NoEscape long[]
    new AtomicLong().incrementAndGet(); // expect NoEscape AtomicLong
    ByteBuffer.wrap(new byte[8]).getLong(); // expect NoEscape byte[]
  }

  static void reflection(Method method, Field field, Constructor<?> constructor, MethodHandle handle, VarHandle slot)
      throws Throwable {
    method.invoke(new int[1]); // expect GlobalEscape int[] reflection
    field.get(new long[1]); // expect GlobalEscape long[] reflection
    constructor.newInstance(new byte[1]); // expect GlobalEscape byte[] reflection
    handle.invoke(new char[1]); // expect GlobalEscape char[] reflection
    slot.set(new short[1]); // expect GlobalEscape short[] reflection
    Proxy.newProxyInstance(null, null, (self, called, arguments) -> slot); // expect GlobalEscape InvocationHandler
  }

  static void bytesForNatives(String name) throws IOException {
    byte[] bytes = new byte[8]; // expect NoEscape byte[]
    new FileInputStream(name).read(bytes);
    new FileOutputStream(name).write(bytes);
    new CRC32().update(bytes, 0, 8);
    new Deflater().deflate(bytes);
  }

  static int charsets(String text, Charset any) {
    new String(new byte[1], StandardCharsets.UTF_8); // expect NoEscape byte[]
    new String(new byte[1], 0, 1, any); // expect GlobalEscape byte[]
    text.getBytes(any); // expect GlobalEscape byte[]
    return text.getBytes(StandardCharsets.ISO_8859_1).length; // expect NoEscape byte[]
  }

  static void bodiesThatKeepNothing() {
    Arrays.sort(new double[9]); // expect NoEscape double[]
    new StringBuilder().append(1.5); // expect NoEscape StringBuilder
  }

  static void patternKeepsItsText(int n) {
    String kept = "a" + n; // expect GlobalEscape String
    sink = Pattern.compile(kept).pattern(); // expect NoEscape Pattern
  }

  static void badPatternIsThrown(int n) {
    Pattern.compile("(" + n); // expect ArgEscape String thrown throw-only
  }

  static int formattedTextIsFreshOrTheEmptyLiteral(String name) {
    String text = String.format("%s", name); // expect NoEscape String
    synchronized (text) { // expect-lock needed
      return text.length();
    }
  }

  static boolean fileForNatives(String name) {
    return new File(name).canRead(); // expect NoEscape File
  }

  static void codeThatIsNotRead() {
    MethodType.methodType(void.class, new Class<?>[0]); // expect GlobalEscape Class[] reflection
  }

  static final class Ranked implements Comparable<Ranked> {
    @Override
    public int compareTo(Ranked other) {
      sink = this;
      return 0;
    }
  }

  private static final Map<Object, String> plain = new HashMap<>();
  private static final Map<Object, String> concurrent = new ConcurrentHashMap<>();

  void treeBinsCompareKeys() {
    plain.get(new Quiet()); // expect NoEscape Quiet
    plain.get(new Ranked()); // expect GlobalEscape Ranked
    concurrent.get(new Quiet()); // expect NoEscape Quiet
    concurrent.get(new Ranked()); // expect GlobalEscape Ranked
  }

  static void treeBinsOfLocalMaps() {
    Map<Object, String> map = new HashMap<>();
    map.put(new Ranked(), ""); // expect GlobalEscape Ranked
    map.remove(new Ranked()); // expect GlobalEscape Ranked
    Map<Object, String> other = new ConcurrentHashMap<>();
    other.put(new Ranked(), ""); // expect GlobalEscape Ranked
    other.remove(new Ranked()); // expect GlobalEscape Ranked
  }

  static final class Quiet {}

  static final class Printed {
    @Override
    public String toString() {
      sink = this;
      return "";
    }
  }

  static final class SelfFormatting implements Formattable {
    @Override
    public void formatTo(Formatter formatter, int flags, int width, int precision) {
      sink = this;
    }
  }

  private static String wrapped(Object... values) {
    return String.format(Locale.ROOT, "%s", values);
  }

  static void formatted(Formatter formatter, Object any) {
    String.format("%s", any); // expect NoEscape Object[]
    "%s".formatted(new Quiet()); // expect NoEscape Quiet
    "%s".formatted(new Printed()); // expect GlobalEscape Printed
    wrapped(new Quiet()); // expect NoEscape Quiet
    wrapped(new SelfFormatting()); // expect GlobalEscape SelfFormatting
    formatter.format("%s", new Quiet()); // expect NoEscape Quiet
    formatter.format("%s", new Printed()); // expect GlobalEscape Printed
    MessageFormat.format("{0}", new Quiet()); // expect NoEscape Quiet
    MessageFormat.format("{0}", (Object) new Object[] {new Quiet()}); // expect NoEscape Quiet
    MessageFormat.format("{0}", new Printed()); // expect GlobalEscape Printed
  }
}
