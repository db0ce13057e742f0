package q;

import p.Dispatch;

public class Elsewhere {
  /** Its `m` overrides nothing: that of Internal is package-private. */
  public static class Middle extends Dispatch.Internal { void m() {} }
  static class Overrides extends Dispatch.Exposes { @Override public void m() {} }
  static class Serves implements Dispatch.Service { @Override public void m() {} }

  static Dispatch.Service lambda() { return () -> {}; }
}
