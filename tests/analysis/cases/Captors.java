package cases;

import java.util.function.Consumer;

/** A captor accounts for every object that a site makes under it. */
public class Captors {
  static Captors shared = new Captors();
  static Object sink;
  Object item;

  public void fill() {
    item = new int[1]; // expect ArgEscape int[] captors=fillsOwn
  }

  static void fillsOwn() {
    new Captors().fill();
  }

  static void fillsOwnOrShared(boolean own) {
    (own ? new Captors() : shared).fill();
  }

  private static Object make() {
    return new int[1]; // expect ArgEscape int[] captors=dropsBoth,dropsOne
  }

  private static Object dropsOne() {
    make();
    return make();
  }

  static void dropsBoth() {
    dropsOne();
  }

  private static Object keepsOne() {
    sink = make();
    return make();
  }

  private static void publish() {
    sink = make();
  }

  private static Object keepsOneInAHelper() {
    publish();
    return make();
  }

  public interface Hook {
    void run();
  }

  static final Hook PUBLISHER = () -> publish();

  private static Object keepsOneInAHook(Hook hook) {
    hook.run();
    return make();
  }

  private static Object storesOne(Captors into) {
    into.item = make();
    return make();
  }

  static void dropsTheOther(Hook hook) {
    keepsOne();
    keepsOneInAHelper();
    keepsOneInAHook(hook);
    storesOne(shared);
  }

  private static Object keepsItsOwn(int depth) {
    if (depth > 0) sink = keepsItsOwn(depth - 1);
    return new int[1]; // expect ArgEscape int[] captors=
  }

  static void dropsTheOutermost() {
    keepsItsOwn(1);
  }

  private static Captors loadOrMake(Captors slot, Consumer<Captors> loader) {
    loader.accept(slot);
    return slot.item instanceof Captors loaded ? loaded : new Captors();
  }

  public static void resultThatACallbackMade(Captors slot, Captors other, Captors third, Consumer<Captors> any) {
    loadOrMake(slot, into -> {}); // expect NoEscape Captors
    Consumer<Captors> loader = into -> into.item = new Captors();
    loadOrMake(other, loader); // expect ArgEscape Captors
    loadOrMake(third, any); // expect GlobalEscape Captors
  }

  record Empty() {}

  static void textOfAnEmptyRecord() {
    synchronized (new Empty().toString()) { // expect-lock needed
      sink = null;
    }
  }

  static void literalFromConcatenation(boolean flag) {
    String lone = "" + flag;
    String joined = "is " + flag + lone;
    synchronized (lone) { // expect-lock needed
      sink = null;
    }
    synchronized (joined) { // expect-lock elidable
      sink = null;
    }
  }

  /** One node of a summary stands for more calls than it can list, and another lists the last of them. */
  static final class Crowded {
    static Object published;
    Object held;

    static int[] make() {
      return new int[1]; // expect ArgEscape int[] captors=
    }

    int[] keepOneReturnOne() {
      held = make();
      return make();
    }

    int[] afterEightOthers() {
      held = new int[1]; held = new int[2]; held = new int[3]; held = new int[4];
      held = new int[5]; held = new int[6]; held = new int[7]; held = new int[8];
      return keepOneReturnOne();
    }

    static void dropsOnlyTheResult() {
      Crowded crowded = new Crowded();
      crowded.afterEightOthers();
      published = crowded;
    }
  }

  /** A call's site also has the objects that a callback makes under it, which only a caller further up sees. */
  public static final class CalledBack {
    static Object published;

    public interface Maker {
      Object make(Object seed);
    }

    private static Object ownOrMade(Maker maker, boolean own) {
      return own ? new int[1] : maker.make(null);
    }

    private static Object passUp(Maker maker, boolean own) {
      return ownOrMade(maker, own); // expect ArgEscape Object captors=
    }

    static void keepsWhatTheCallbackMakes(boolean own) {
      Object[] kept = new Object[1];
      passUp(seed -> kept[0] = new long[1], own);
      published = kept;
    }
  }
}
