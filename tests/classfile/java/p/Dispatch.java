package p;

import java.io.Serializable;
import java.lang.reflect.Proxy;

/** Types for the tests of dispatch. Each method under test is called `m`. */
public class Dispatch {
  public static class Extensible { public void m() {} }
  public static class FinalOverride extends Extensible { @Override public final void m() {} }
  public static class NoConstructor { NoConstructor() {} public void m() {} }
  static class BelowNoConstructor extends NoConstructor { @Override public void m() {} }
  protected static class ProtectedNested { public void m() {} }
  private static class PrivateNested { public void m() {} }

  abstract static class Closed { public void m() {} }
  static class ClosedA extends Closed { @Override public void m() {} }
  static class ClosedB extends Closed { @Override public void m() {} }
  abstract static class Reopened { public void m() {} }
  public static class Reopens extends Reopened {}
  abstract static class Resealed { public abstract void m(); }
  public abstract static class Reseals extends Resealed { @Override public final void m() {} }

  public static class Internal { void m() {} }
  static class BackHome extends q.Elsewhere.Middle { void m() {} }
  public static class Exposable { void m() {} }
  public static class Exposes extends Exposable { @Override public void m() {} }

  interface Step { void m(); }
  static final class StepClass implements Step { @Override public void m() {} }
  interface Marker { default void m() {} }
  interface Implemented { void m(); }
  public static class Implements implements Implemented { @Override public void m() {} }
  interface Extended { void m(); }
  public interface Extends extends Extended {}
  interface Inherited { void m(); }
  static final class Inherits extends Extensible implements Inherited {}
  interface Proxied { void m(); }
  interface Logged { void m(); }
  static final class Logs implements Logged, Proxied, Remote { public void m() {} }
  @interface Note { int m(); }

  public sealed interface Sealed { default void m() {} }
  public record Plain() implements Sealed {}
  public record Special() implements Sealed { @Override public void m() {} }
  public sealed interface Leaky { void m(); }
  public static non-sealed class Leaks implements Leaky { @Override public void m() {} }
  public enum Colour { RED { @Override public void m() {} }, BLUE; public void m() {} }

  public interface Service { void m(); }
  public interface Remote { void m(); }

  interface Top { default void m() {} }
  interface Left extends Top {}
  interface Right extends Top { @Override default void m() {} }
  static class Diamond implements Left, Right {}

  static Object[] make() {
    Step step = () -> {};
    Object marked = (Runnable & Marker & Serializable) () -> {};
    Object proxy = Proxy.newProxyInstance(null, new Class<?>[] {Proxied.class, Remote.class}, (self, method, args) -> null);
    return new Object[] {step, marked, proxy, Logged.class.getName()};
  }
}
