import java.util.Iterator;
import java.util.function.IntConsumer;

/** What the compilers and libraries of other JVM languages make of a loop over a range. */
public class Idioms {
  static final class Span {
    static final Span EMPTY = new Span(1, 0);

    final int first;
    final int last;
    final boolean isEmpty;

    Span(int first, int last) { this.first = first; this.last = last; isEmpty = first > last; }

    static Span until(int from, int to) { if (to <= Integer.MIN_VALUE) { return EMPTY; } return new Span(from, to - 1); }
    static Span orNone(int from, int to) { if (to == Integer.MIN_VALUE) { return EMPTY; } return new Span(from, to - 1); }

    void each(IntConsumer body) {
      if (!isEmpty) { for (int i = first; ; i++) { body.accept(i); if (i == last) { return; } } }
    }
  }

  static final class Return extends RuntimeException {
    final int value;

    Return(int value) { super(null, null, false, false); this.value = value; }
  }

  /** The tests delete this class. */
  static final class Absent implements Iterable<String> {
    static Absent make() { return null; }
    public Iterator<String> iterator() { return null; }
  }

  private final int[] levels = new int[8];

  int returnsFromClosure(int limit) {
    try {
      new Span(0, levels.length - 1).each(i -> { if (levels[i] > limit) { throw new Return(i); } });
      return -1;
    } catch (Return early) {
      return early.value;
    }
  }

  int returnsFromLoop(int limit) {
    for (int i = 0; i < levels.length; i++) { if (levels[i] > limit) { return i; } }
    return -1;
  }

  static int guardsOverflow(int from, int to) { return Span.until(from, to).last; }
  static int testsSentinel(int from, int to) { return Span.orNone(from, to).last; }
  static boolean walksAbsent() { Object made = Absent.make(); return ((Iterable<?>) made).iterator().hasNext(); }
}
