package cases;

/** An exception that a callee makes and throws at once is as local as any object. */
public final class Caught {
  static Object sink;
  static final Failure REUSED = new Failure();

  static class Failure extends Exception {
    Object detail;

    Failure() {}
    Failure(int code) { super("code " + code); }
  }

  static final class Registered extends Failure {
    Registered() { sink = this; }
  }

  static final class Traced extends Failure {
    @Override public Throwable fillInStackTrace() { sink = this; return this; }
  }

  public interface Check { void run() throws Failure; }

  static void fresh(int code) throws Failure { if (code != 0) throw new Failure(code); }
  static void reused() throws Failure { throw REUSED; }
  static void registered() throws Failure { throw new Registered(); }
  static void traced() throws Failure { throw new Traced(); }
  static void noted() throws Failure {
    try {
      fresh(1);
    } catch (Failure failure) {
      sink = failure;
      throw failure;
    }
  }

  static void dropped(int code) {
    try {
      fresh(code);
    } catch (Failure failure) {
      failure.detail = new int[1]; // expect NoEscape int[]
    }
  }

  static final class Unchecked extends RuntimeException {
    Object detail;
  }

  static void parse(String text) { if (Integer.parseInt(text.trim()) < 0) throw new Unchecked(); }

  static void uncheckedAfterParsing(String text) {
    try {
      parse(text);
    } catch (Unchecked failure) {
      failure.detail = new int[1]; // expect NoEscape int[]
    }
  }

  static void afterAskingProviders(String text, String charset) throws Exception {
    try {
      parse(text + text.getBytes(charset).length);
    } catch (Unchecked failure) {
      failure.detail = new int[1]; // expect GlobalEscape int[]
    }
  }

  static void rethrown(int code) throws Failure {
    try {
      fresh(code);
    } catch (Failure failure) {
      failure.detail = new int[1]; // expect ArgEscape int[] thrown
      throw failure;
    }
  }

  static void ofStaticField() {
    try {
      reused();
    } catch (Failure failure) {
      failure.detail = new int[1]; // expect GlobalEscape int[]
    }
  }

  static void keptByConstructor() {
    try {
      registered();
    } catch (Failure failure) {
      failure.detail = new int[1]; // expect GlobalEscape int[]
    }
  }

  static void keptByStackTrace() {
    try {
      traced();
    } catch (Failure failure) {
      failure.detail = new int[1]; // expect GlobalEscape int[]
    }
  }

  static void keptOnTheWay() {
    try {
      noted();
    } catch (Failure failure) {
      failure.detail = new int[1]; // expect GlobalEscape int[]
    }
  }

  public static void ofUnknownCode(Check check) {
    try {
      check.run();
    } catch (Failure failure) {
      failure.detail = new int[1]; // expect GlobalEscape int[]
    }
  }
}
