package cases;

import java.util.function.Consumer;
import java.util.stream.Stream;

/** A field of a fresh object that is overwritten lets go. Each twin differs in one thing. */
public final class Overwrites {
  static Object sink;

  static class Box {
    Object item, other;

    void set(Object given) { item = given; }
    void clear() { item = null; }
    void clearIf(boolean asked) { if (asked) item = null; }
    void shift() { other = item; item = null; }
  }

  static final class Stubborn extends Box {
    @Override void clear() {}
  }

  static final class Failure extends RuntimeException {
    Object held;
  }

  static final class Link {
    Link left, right, up;
  }

  static Box replaced() {
    Box box = new Box();
    box.item = new int[1]; // expect NoEscape int[]
    box.item = new long[1]; // expect ArgEscape long[]
    return box;
  }

  static Box onBothPaths(boolean pick) {
    Box box = new Box();
    box.item = new int[1]; // expect NoEscape int[]
    if (pick) box.item = ""; else box.clear();
    return box;
  }

  static Box onOnePath(boolean pick) {
    Box box = new Box();
    box.item = new int[1]; // expect ArgEscape int[]
    if (pick) box.item = "";
    return box;
  }

  static Box inCallees() {
    Box box = new Box();
    box.set(new int[1]); // expect NoEscape int[]
    box.clear();
    return box;
  }

  static Box onOnePathOfCallee(boolean pick) {
    Box box = new Box();
    box.set(new int[1]); // expect ArgEscape int[]
    box.clearIf(pick);
    return box;
  }

  static Box calleeIsOverridden() {
    Box box = new Stubborn();
    box.set(new int[1]); // expect ArgEscape int[]
    box.clear();
    return box;
  }

  static Box movedFirst() {
    Box box = new Box();
    box.item = new int[1]; // expect ArgEscape int[]
    box.shift();
    return box;
  }

  static Box storedAgain() {
    Box box = new Box();
    Object item = new int[1]; // expect ArgEscape int[]
    box.set(item);
    box.clear();
    box.set(item);
    return box;
  }

  static Box skippedByHandler(int[] numbers) {
    Box box = new Box();
    try {
      box.item = new int[1]; // expect ArgEscape int[]
      numbers[0]++;
      box.item = null;
    } catch (RuntimeException ignored) {
    }
    return box;
  }

  static Box clearedAfterHandler(int[] numbers) {
    Box box = new Box();
    try {
      box.item = new int[1]; // expect NoEscape int[]
      numbers[0]++;
    } catch (RuntimeException ignored) {
    }
    box.item = null;
    return box;
  }

  static Box thrownMeanwhile(boolean fails) {
    Box box = new Box();
    box.item = new int[1]; // expect ArgEscape int[]
    Failure failure = new Failure();
    failure.held = box;
    if (fails) throw failure;
    box.item = null;
    return box;
  }

  static Box seenMeanwhile(Consumer<Box> viewer) {
    Box box = new Box();
    box.item = new int[1]; // expect GlobalEscape int[]
    viewer.accept(box);
    box.item = null;
    return box;
  }

  static Box throughEither(boolean pick) {
    Box box = new Box();
    box.item = new int[1]; // expect ArgEscape int[]
    (pick ? box : new Box()).item = null;
    return box;
  }

  static Box onlyTheLatest() {
    Box first = null;
    for (int turn = 0; turn < 2; turn++) {
      Box box = new Box();
      if (first == null) first = box;
      first.item = new int[1]; // expect ArgEscape int[]
      box.item = null;
    }
    return first;
  }

  static Box storedLazily() {
    Box box = new Box();
    Object item = new int[1]; // expect ArgEscape int[]
    Stream<String> stream = Stream.of("").peek(each -> box.item = item);
    box.item = null;
    stream.toArray();
    return box;
  }

  static Link anotherLink() {
    Link link = new Link();
    link.right = new Link(); // expect ArgEscape Link
    link.left = null;
    return link;
  }

  static Box emptied(Object item) {
    Box box = new Box();
    box.item = item;
    box.item = null;
    return box;
  }

  static void holdsForCallers() {
    sink = emptied(new int[1]); // expect NoEscape int[]
  }
}
