package cases;

/** Each way out of a method, beside a twin that stays in. */
public final class Basics {
  static final class Cell {
    int number;
    Object first;
    Object second;
    Cell next;
  }

  static Object sink;
  static final Cell COMMON = new Cell();
  private Object field;

  static int stays(int n) {
    Cell cell = new Cell(); // expect NoEscape Cell
    cell.number = n;
    return cell.number;
  }

  static Cell returned() {
    return new Cell(); // expect ArgEscape Cell returned
  }

  static void published() {
    sink = new Cell(); // expect GlobalEscape Cell static-field
  }

  void keptByThis() {
    field = new int[1]; // expect ArgEscape int[] argument
  }

  static void keptByStaticObject() {
    COMMON.first = new int[1]; // expect GlobalEscape int[] static-field
  }

  static void fieldsHaveSeparateFates() {
    Cell cell = new Cell(); // expect NoEscape Cell
    cell.first = new int[1]; // expect GlobalEscape int[]
    cell.second = new long[1]; // expect NoEscape long[]
    sink = cell.first;
  }

  static Object innerRowOutlivesGrid(int n) {
    Object[][] grid = new Object[n][n]; // expect NoEscape Object[][]
    grid[0][0] = new int[1]; // expect ArgEscape int[]
    return grid[0];
  }

  static void writtenAfterHolderEscaped() {
    Cell cell = new Cell();
    sink = cell;
    cell.next.first = new int[1]; // expect GlobalEscape int[]
  }

  /** If the two parameters are one object, the second store reaches the fresh cell. */
  static void holderMayBeWrittenThroughAnAlias(Cell left, Cell right, Cell other) {
    Cell cell = new Cell();
    left.next = cell;
    right.next.next = other;
    cell.next.first = new int[1]; // expect ArgEscape int[]
  }

  static int listWalkedInALoop(int n) {
    Cell head = null;
    while (n-- > 0) {
      Cell cell = new Cell(); // expect NoEscape Cell
      cell.next = head;
      head = cell;
    }
    int length = 0;
    for (; head != null; head = head.next) length++;
    return length;
  }

  static void castLetsOnlyOneThrough(boolean pick) {
    Object cell = new Cell(); // expect NoEscape Cell
    Object array = new int[1]; // expect GlobalEscape int[]
    sink = (int[]) (pick ? cell : array);
  }

  static void mergedOnlyWhenNull(boolean pick) {
    Object value = pick ? new int[1] : null; // expect NoEscape int[]
    if (value != null) value = "";
    sink = value;
  }

  static void mergedUnlessNull(boolean pick) {
    Object value = pick ? new int[1] : null; // expect GlobalEscape int[]
    if (value == null) value = "";
    sink = value;
  }

  static void readAfterOverwrite() {
    Cell cell = new Cell();
    cell.first = new int[1]; // expect NoEscape int[] known-loss
    cell.first = null;
    sink = cell.first;
  }

  static class Mortal {
    @SuppressWarnings({"deprecation", "removal"})
    @Override
    protected void finalize() {
      sink = null;
    }
  }

  static final class Heir extends Mortal {}

  static void inheritedFinalizer() {
    new Heir(); // expect GlobalEscape Heir finalizer
  }

  static long boxes(int n) {
    Integer local = n; // expect NoEscape Integer
    sink = (long) n; // expect GlobalEscape Long
    return local;
  }

  static int lockOnLocal() {
    synchronized (new Cell()) { // expect-lock elidable
      return 1;
    }
  }

  static int lockOnLocalOrCommon(boolean own) {
    synchronized (own ? new Cell() : COMMON) { // expect-lock needed
      return 1;
    }
  }

  static StringBuffer locksOfCalls() {
    new StringBuffer().append(1); // expect-lock elidable
    return new StringBuffer().append(2); // expect-lock needed
  }
}
