/** Code whose fates turn on what a run shows. */
public class Sampled {
  static final class Made { int size; }
  static final class Report { Made subject; }

  public interface Source { Made next(); }
  static final class First implements Source { public Made next() { return new Made(); } }
  static final class Second implements Source { public Made next() { return new Made(); } }
  static final class Third implements Source { public Made next() { return new Made(); } }

  public interface Sized { int size(); }
  static final class Wrapping implements Sized { Sized inner; public int size() { return inner.size(); } }
  static final class Plain implements Sized { public int size() { return 1; } }
  static final class Costly implements Sized { public int size() { kept = new Report(); return 1; } }

  public interface Reader { int read(Made made); }
  static final class Quiet implements Reader { public int read(Made made) { return made.size; } }
  static final class Keeping implements Reader { public int read(Made made) { kept = made; return 0; } }

  private static final Made EMPTY = new Made();
  static Object kept;
  static boolean verbose;

  static Made make() { return new Made(); }
  static int captures() { return make().size; }
  static int pulls(Source source) { return source.next().size; }
  static int hands(Reader reader) { return reader.read(new Made()); }
  static Made makeUnlessEmpty(int size) { return size == 0 ? EMPTY : new Made(); }
  static int meetsConstant(int size) { return makeUnlessEmpty(size).size; }
  static void keep(Made made) { kept = made; }
  static int logs() { Made made = new Made(); if (verbose) { keep(made); } return made.size; }

  static int besideCall(Sized sized) { return sized.size() + new Made().size; }
  static int underHandler(Wrapping sized) {
    Made made = new Made();
    try { return sized.size() + made.size; } catch (RuntimeException e) { keep(made); throw e; }
  }
  static int behindUnseen(int size) {
    if (size > 9) { kept = new Report(); return captures(); }
    return 0;
  }

  static Made orMade(Made given) { return given != null ? given : new Made(); }
  static int meetsArgument(Made given) { return orMade(given).size; }
  static Report report() { return new Report(); }
  static int reportsByCall(int size) {
    Made made = new Made();
    if (size > 9) { Report report = report(); report.subject = made; kept = report; }
    return made.size;
  }
  static void alsoReports() { kept = report(); }
  static int handsToBusy(boolean wanted) { return busy(new Made(), wanted); }
  static int busy(Made made, boolean wanted) { kept = "a"; kept = "b"; kept = "c"; return wanted ? report().hashCode() : made.size; }
  static int alsoHandsToBusy(Made made) { return busy(made, true); }
  static int concatenates(int size) { return ("n" + size).length(); }

  static String builds(int size) { return new StringBuilder().append(size).toString(); }

  static int reports(int size) {
    Made made = new Made();
    if (size > 9) { Report report = new Report(); report.subject = made; kept = report; }
    return made.size;
  }
}
