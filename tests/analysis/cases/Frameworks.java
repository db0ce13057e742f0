package cases;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.HashMap;
import java.util.Map;

/** What proxies, injectors and deserialisers may do, each beside a twin that they leave alone. */
public final class Frameworks {
  @Retention(RetentionPolicy.RUNTIME)
  @interface Wired {
    Class<?>[] value() default ByDefault.class;
  }

  interface Plain {
    void take(Object value);
  }

  interface Unimplemented {
    void take(Object value);
  }

  interface OnlyDefault {
    default void take(Object value) {}
  }

  interface Fragment {
    void take(Object value);
  }

  interface Repository extends Fragment {}

  abstract static class NeverExtended {
    abstract void take(Object value);
  }

  static void withNoImplementation(Plain plain, Unimplemented none, OnlyDefault lazy, Fragment part, NeverExtended base) {
    plain.take(new int[1]); // expect NoEscape int[]
    none.take(new int[1]); // expect GlobalEscape int[] unknown-callee
    lazy.take(new int[1]); // expect GlobalEscape int[]
    part.take(new int[1]); // expect GlobalEscape int[]
    base.take(new int[1]); // expect GlobalEscape int[]
  }

  public interface Literal {
    void take(Object value);
  }

  public interface OnlyNamed {
    void take(Object value);
  }

  public interface InAnnotation {
    void take(Object value);
  }

  public interface ByDefault {
    void take(Object value);
  }

  interface Annotated {
    @Wired
    void take(Object value);
  }

  interface OfWiredField {
    void take(Object value);
  }

  @Wired
  sealed interface Sealed {
    void take(Object value);
  }

  static final class Quiet
      implements Plain, Fragment, Literal, OnlyNamed, InAnnotation, ByDefault, Annotated, OfWiredField, Sealed {
    @Override
    public void take(Object value) {}
  }

  @Wired OfWiredField wired;
  static Object sink;

  @Wired(InAnnotation.class)
  static void withAnImplementation(Literal literal, OnlyNamed named, InAnnotation listed, ByDefault preset) {
    sink = Literal.class;
    sink = OnlyNamed.class.getName();
    literal.take(new int[1]); // expect GlobalEscape int[]
    named.take(new int[1]); // expect GlobalEscape int[] closed=NoEscape
    listed.take(new int[1]); // expect GlobalEscape int[]
    preset.take(new int[1]); // expect GlobalEscape int[]
  }

  void annotatedInterfaces(Annotated annotated, Sealed sealed) {
    annotated.take(new int[1]); // expect GlobalEscape int[]
    wired.take(new int[1]); // expect GlobalEscape int[]
    sealed.take(new int[1]); // expect NoEscape int[]
  }

  static class Managed {
    @Wired
    void take(Object value) {}

    final void takeAlone(Object value) {}
  }

  static class MadeByFactoryMethod {
    @Wired
    void take(Object value) {}
  }

  static class MadeByHand {
    @Wired
    void take(Object value) {}
  }

  @Wired
  Object factoryMethod() {
    return new MadeByFactoryMethod();
  }

  static void subclassProxies(Managed managed, MadeByFactoryMethod bean, MadeByHand own) {
    sink = new MadeByHand();
    managed.take(new int[1]); // expect GlobalEscape int[]
    managed.takeAlone(new int[1]); // expect NoEscape int[]
    bean.take(new int[1]); // expect GlobalEscape int[]
    own.take(new int[1]); // expect NoEscape int[]
  }

  private static final Map<Object, String> CONSTANT = new HashMap<>();
  private static Map<Object, String> variable = new HashMap<>();
  private final Map<Object, String> ofInstance = new HashMap<>();

  enum Table {
    ONLY;

    final Map<Object, String> rows = new HashMap<>();
  }

  void classesOfFields(Table table) {
    CONSTANT.get(new int[1]); // expect NoEscape int[]
    table.rows.get(new int[1]); // expect NoEscape int[]
    variable.get(new int[1]); // expect GlobalEscape int[]
    ofInstance.get(new int[1]); // expect GlobalEscape int[]
  }

  private Frameworks(Map<Object, String> map) {
    map.get(new int[1]); // expect GlobalEscape int[]
  }

  private void setMap(Map<Object, String> map) {
    map.get(new int[1]); // expect GlobalEscape int[]
  }

  private void handle(@Wired Map<Object, String> map) {
    map.get(new int[1]); // expect GlobalEscape int[]
  }

  private void help(Map<Object, String> map) {
    map.get(new int[1]); // expect NoEscape int[]
  }

  void onEvent(Map<Object, String> map) {
    map.get(new int[1]); // expect GlobalEscape int[]
  }

  interface Distant extends java.rmi.Remote {
    void take(Object value);
  }

  static void stubs(Distant distant) {
    sink = (Distant) value -> {};
    distant.take(new int[1]); // expect GlobalEscape int[]
  }

  static void classesOfParameters() {
    Frameworks made = new Frameworks(new HashMap<>());
    made.setMap(new HashMap<>());
    made.handle(new HashMap<>());
    made.onEvent(new HashMap<>());
    made.help(new HashMap<>());
  }
}
