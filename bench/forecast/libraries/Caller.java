import com.sun.management.ThreadMXBean;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/**
 * {@code Caller CLASSES} lists the public methods of those classes for which there are arguments.
 * {@code Caller CLASSES METHOD} prints the least and most bytes of one call, once C2 has compiled it.
 *
 * <p>Run with {@code -Xbatch}, and with the method excluded from inlining, so that it is a root.
 */
public final class Caller {
  private static final int CASES = 32;
  private static final int WARM_UP_ROUNDS = 1500;
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private Caller() {}

  /** By {@code CLASS#NAME(DESCRIPTOR)}. */
  private static Map<String, Method> methodsOf(List<Class<?>> classes) {
    Arguments arguments = new Arguments(classes);
    Map<String, Method> methods = new TreeMap<>();
    for (Class<?> owner : classes) {
      for (Method method : owner.getDeclaredMethods()) {
        boolean hasReceiver = Modifier.isStatic(method.getModifiers()) || arguments.has(owner);
        MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
        if (Modifier.isPublic(method.getModifiers()) && !method.isSynthetic() && hasReceiver
            && type.parameterList().stream().allMatch(arguments::has)) {
          methods.put(owner.getName() + "#" + method.getName() + type.toMethodDescriptorString(), method);
        }
      }
    }
    return methods;
  }

  private static long bytesOfCall(MethodHandle call, Object[] values) throws Throwable {
    long start = THREADS.getCurrentThreadAllocatedBytes();
    call.invokeExact(values);
    return THREADS.getCurrentThreadAllocatedBytes() - start;
  }

  private static LongSummaryStatistics measure(Method method) throws Throwable {
    MethodHandle direct = MethodHandles.publicLookup().unreflect(method).asFixedArity();
    MethodHandle call = MethodHandles.dropReturn(direct).asSpreader(Object[].class, direct.type().parameterCount());
    Random random = new Random(1);
    List<Object[]> cases = new ArrayList<>();
    while (cases.size() < CASES) {
      cases.add(Arguments.draw(direct.type().parameterArray(), random));
    }
    for (int index = 0; index < WARM_UP_ROUNDS * CASES; index++) {
      bytesOfCall(call, cases.get(index % CASES));
    }
    LongSummaryStatistics bytes = new LongSummaryStatistics();
    for (Object[] values : cases) {
      bytes.accept(Math.min(bytesOfCall(call, values), bytesOfCall(call, values)));
    }
    return bytes;
  }

  public static void main(String[] words) throws Throwable {
    List<Class<?>> classes = new ArrayList<>();
    for (String name : Files.readAllLines(Path.of(words[0]))) {
      classes.add(Class.forName(name, false, Caller.class.getClassLoader()));
    }
    Map<String, Method> methods = methodsOf(classes);
    if (words.length == 1) {
      methods.keySet().forEach(System.out::println);
      return;
    }
    LongSummaryStatistics bytes = measure(methods.get(words[1]));
    System.out.println(bytes.getMin() + "\t" + bytes.getMax());
  }
}
