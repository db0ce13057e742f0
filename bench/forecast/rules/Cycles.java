/** Temporaries that hold themselves or each other. */
public final class Cycles {
  static final class Link {
    Link next;
    int value;
  }

  public static long holdsItself(int x) {
    Link link = new Link();
    link.next = link;
    link.value = x;
    return link.next.value;
  }

  public static long holdEachOther(int x) {
    Link first = new Link();
    Link second = new Link();
    first.next = second;
    second.next = first;
    first.value = x;
    return second.next.value;
  }
}
