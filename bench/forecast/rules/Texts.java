/** Builders and strings. */
public final class Texts {
  private static final String[] WORDS = {"one", "two", "three", "four"};
  static String kept;

  public static long fusedChain(int x) {
    return new StringBuilder().append(WORDS[x & 3]).append(x & 7).toString().hashCode();
  }

  public static long chainWithLong(int x) {
    kept = new StringBuilder().append(WORDS[x & 3]).append(x & 7L).toString();
    return x;
  }

  public static long separateAppends(int x) {
    StringBuilder text = new StringBuilder();
    text.append(WORDS[x & 3]);
    text.append('!');
    kept = text.toString();
    return x;
  }

  public static long builderLength(int x) {
    StringBuilder text = new StringBuilder();
    text.append(WORDS[x & 3]);
    return text.length();
  }

  public static long charsInLoop(int x) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i <= (x & 7); i++) {
      text.append('a');
    }
    return text.length();
  }

  public static long numbersInLoop(int x) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i <= (x & 7); i++) {
      text.append(i);
    }
    return text.length();
  }

  public static long wordsInLoop(int x) {
    StringBuilder text = new StringBuilder(32);
    for (int i = 0; i <= (x & 3); i++) {
      text.append(WORDS[i]);
    }
    return text.toString().hashCode();
  }

  public static long concatLength(int x) {
    return (WORDS[x & 3] + "s").length();
  }

  public static long concatOfTwo(int x) {
    return (WORDS[x & 3] + WORDS[x >> 2 & 1]).hashCode();
  }

  public static long concatIsKept(int x) {
    kept = WORDS[x & 3] + ':' + (x & 7);
    return x;
  }

  public static long numberToString(int x) {
    return String.valueOf(x & 255).hashCode();
  }

  public static long upperCase(int x) {
    return WORDS[x & 3].toUpperCase().hashCode();
  }

  public static long trimmed(int x) {
    return WORDS[x & 3].trim().length();
  }

  public static long replaced(int x) {
    return WORDS[x & 3].replace('x', 'y').length();
  }

  public static long substringLength(int x) {
    return WORDS[x & 3].substring(1).length();
  }
}
