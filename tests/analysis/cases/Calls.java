package cases;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Summaries, dispatch and recursion. */
public class Calls {
  static final class Cell {
    Object held;
    Cell next;
  }

  static Object sink;

  private static Object same(Object value) {
    return value;
  }

  static void eachCallHasItsOwnOutcome() {
    sink = same(new int[1]); // expect GlobalEscape int[]
    same(new long[1]); // expect NoEscape long[]
  }

  private static void move(Cell into, Cell from, Object value) {
    into.held = value;
    sink = from.held;
  }

  static void argumentsAlias() {
    Cell one = new Cell();
    move(one, one, new int[1]); // expect GlobalEscape int[]
    move(new Cell(), new Cell(), new long[1]); // expect NoEscape long[]
  }

  private static Cell factory() {
    return new Cell(); // expect ArgEscape Cell captors=dropsResult
  }

  static boolean dropsResult() {
    return factory().held == null; // expect NoEscape Cell
  }

  static void publishesResult() {
    sink = factory(); // expect GlobalEscape Cell
  }

  static final Cell EMPTY = new Cell();
  static Cell latest;

  private static Cell freshOrConstant(boolean fresh) {
    return fresh ? new Cell() : EMPTY;
  }

  private static Cell freshOrReadBack(boolean fresh) {
    if (fresh) return new Cell();
    latest = new Cell();
    return latest;
  }

  static void resultThatWasPublished(boolean fresh) {
    freshOrConstant(fresh); // expect NoEscape Cell
    freshOrReadBack(fresh); // expect GlobalEscape Cell
  }

  private static Object freshOrForeign(Supplier<Object> any) {
    return any == null ? new Cell() : any.get();
  }

  static void resultThatWasMadeOutOfSight(Supplier<Object> any) {
    freshOrForeign(any); // expect GlobalEscape Cell
  }

  private static void keepIf(boolean keep, Object value) {
    if (keep) sink = value;
  }

  static void constantDecidesTheBranch() {
    keepIf(false, new int[1]); // expect NoEscape int[]
    keepIf(true, new long[1]); // expect GlobalEscape long[]
  }

  public void overridable(Object value) {}

  final void notOverridable(Object value) {}

  static void openWorld(Calls any) {
    any.overridable(new int[1]); // expect GlobalEscape int[] unknown-callee closed=NoEscape
    any.notOverridable(new long[1]); // expect NoEscape long[]
    new Calls().overridable(new byte[1]); // expect NoEscape byte[]
  }

  static final class Holder {
    final Consumer<Object> action;

    Holder(Consumer<Object> action) {
      this.action = action;
    }

    void give(Object value) {
      action.accept(value);
    }
  }

  static void callerKnowsTheReceiver() {
    new Holder(value -> {}).give(new int[1]); // expect NoEscape int[]
    new Holder(value -> sink = value).give(new long[1]); // expect GlobalEscape long[] static-field
  }

  private static void classOfAParameter(Map<Object, String> map) {
    map.get(new int[1]); // expect NoEscape int[]
  }

  private static void parameterFromAnywhere(Map<Object, String> map) {
    map.get(new int[1]); // expect GlobalEscape int[]
  }

  public static void suppliesThem(Map<Object, String> any) {
    classOfAParameter(new HashMap<>());
    parameterFromAnywhere(new HashMap<>());
    parameterFromAnywhere(any);
  }

  /** It calls more of its own methods than a summary leaves to callers. */
  public static class Chatty {
    public void m0() {}
    public void m1() {}
    public void m2() {}
    public void m3() {}
    public void m4() {}
    public void m5() {}
    public void m6() {}
    public void m7() {}
    public void m8() {}
    public void m9() {}
    public void m10() {}
    public void m11() {}

    public final void all() {
      m0(); m1(); m2(); m3(); m4(); m5(); m6(); m7(); m8(); m9(); m10(); m11();
    }
  }

  static final class Telltale extends Chatty {
    @Override
    public void m11() {
      sink = this;
    }
  }

  static void summaryForAnExactClass() {
    new Chatty().all(); // expect NoEscape Chatty
    new Telltale().all(); // expect GlobalEscape Telltale
  }

  static Supplier<Object> lambdas() {
    int[] used = new int[1]; // expect NoEscape int[]
    Runnable local = () -> used[0]++; // expect NoEscape Runnable
    local.run();
    long[] carried = new long[1]; // expect ArgEscape long[]
    return () -> carried; // expect ArgEscape Supplier
  }

  static void constructorReference() {
    Supplier<Cell> make = Cell::new;
    make.get().held = new int[1]; // expect NoEscape int[]
  }

  private static void rotate(Object a, Object b, Object c, Object still, int n) {
    if (n == 0) sink = a;
    else rotateAgain(b, c, a, still, n - 1);
  }

  private static void rotateAgain(Object a, Object b, Object c, Object still, int n) {
    still.hashCode();
    rotate(a, b, c, still, n);
  }

  static void recursion(int n) {
    Object third = new int[1]; // expect GlobalEscape int[]
    rotate(null, null, third, new long[1], n); // expect NoEscape long[]
  }

  private static Object lastOf(Cell cell) {
    return cell.next == null ? cell.held : lastOf(cell.next);
  }

  static void deepInAList() {
    Cell head = new Cell(); // expect NoEscape Cell
    head.next = new Cell();
    head.next.next = new Cell();
    head.next.next.held = new int[1]; // expect GlobalEscape int[]
    sink = lastOf(head);
  }

  record Pair(Object left, String right) {}

  static final class Loud {
    @Override
    public String toString() {
      sink = this;
      return "";
    }
  }

  static int generatedMethods(int n) {
    String text = "n" + n; // expect NoEscape String
    Object hashed = new Loud(); // expect NoEscape Loud
    Object printed = new Loud(); // expect GlobalEscape Loud
    Object joined = new Loud(); // expect GlobalEscape Loud
    return new Pair(hashed, text).hashCode() + new Pair(printed, text).toString().length() + (text + joined).length();
  }

  public interface Taker {
    void take(Object value);
  }

  interface Turn extends Taker {}

  interface HiddenTurn {
    void take(Object value);
  }

  static Object[][] sevenTurns() {
    return new Object[][] {
      new Turn[] {v -> {}, v -> {}, v -> {}, v -> {}, v -> {}, v -> {}, v -> {}},
      new HiddenTurn[] {v -> {}, v -> {}, v -> {}, v -> {}, v -> {}, v -> {}, v -> {}}
    };
  }

  public static void manyTargetsOfOnePackage(HiddenTurn any) {
    any.take(new int[1]); // expect NoEscape int[]
  }

  public static void moreTargetsThanAreFollowed(Turn any) {
    any.take(new int[1]); // expect GlobalEscape int[] many-callees closed=NoEscape
  }

  private static native void foreign(Object value);

  static void nativeMethod() {
    foreign(new int[1]); // expect GlobalEscape int[] native-code
  }
}
