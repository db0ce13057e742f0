package oracle.models;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import oracle.probe.Fate;
import oracle.probe.Instrumenter;
import oracle.probe.Probe;
import oracle.probe.Site;

/** Runs each {@link Case} in FOLDER/classes, and writes FOLDER/observed.tsv. Exits with 1 if one misses its aim. */
public final class CaseRunner {
    private static final Map<Class<?>, Supplier<Object>> ARGUMENTS = Map.of(
            Object[].class, () -> new Object[1],
            IntStream.class, () -> IntStream.range(0, 8).parallel());

    private CaseRunner() {}

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        Path folder = Path.of(args[0]);
        List<Method> cases = loadCases(folder);
        for (Method method : cases) {
            // The first run links constants and fills caches, whose objects would pass for the case's own.
            Probe.judgeWith(arguments -> new CaseInvocation(false));
            call(method);
            watch(method);
        }
        Site.writeTable(folder.resolve("observed.tsv"));
        List<Site> sites = Site.sampled();
        long misses = cases.stream().filter(method -> !hitsItsAim(method, sites)).count();
        System.out.println(cases.size() + " cases ran on JDK " + Runtime.version().feature());
        System.exit(misses == 0 ? 0 : 1);
    }

    /** Not by an agent, whose classes a new JVM always verifies. */
    private static List<Method> loadCases(Path folder) throws IOException, ClassNotFoundException {
        Path probed = Files.createDirectories(folder.resolve("probed/models"));
        List<String> names = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder.resolve("classes/models"))) {
            for (Path file : files.sorted().toList()) {
                Files.write(probed.resolve(file.getFileName()), Instrumenter.instrument(Files.readAllBytes(file)));
                names.add("models." + file.getFileName().toString().replace(".class", ""));
            }
        }
        ClassLoader loader = new URLClassLoader(new URL[] {probed.getParent().toUri().toURL()});
        List<Method> cases = new ArrayList<>();
        for (String name : names) {
            Arrays.stream(loader.loadClass(name).getDeclaredMethods())
                    .filter(method -> method.isAnnotationPresent(Case.class))
                    .filter(method -> method.getAnnotation(Case.class).since() <= Runtime.version().feature())
                    .sorted(Comparator.comparing(Method::getName)).forEach(cases::add);
        }
        return cases;
    }

    private static void watch(Method method) throws ReflectiveOperationException {
        CaseInvocation invocation = new CaseInvocation(true);
        Probe.judgeWith(arguments -> {
            Probe.judgeWith(ofCallee -> {
                invocation.lookAtPool();
                return new CaseInvocation(false);
            });
            return invocation;
        });
        List<Object> held = call(method);
        invocation.collect(Fate.ArgEscape);
        held.clear();
        invocation.collect(Fate.GlobalEscape);
    }

    /** What a caller is left with: the arguments, and the result or a declared exception. */
    private static List<Object> call(Method method) throws ReflectiveOperationException {
        List<Object> held = new ArrayList<>();
        for (Class<?> type : method.getParameterTypes()) {
            held.add(ARGUMENTS.get(type).get());
        }
        method.setAccessible(true);
        try {
            held.add(method.invoke(null, held.toArray()));
        } catch (InvocationTargetException thrown) {
            if (!List.of(method.getExceptionTypes()).contains(thrown.getCause().getClass())) {
                throw thrown;
            }
            held.add(thrown.getCause());
        }
        return held;
    }

    private static boolean hitsItsAim(Method method, List<Site> sites) {
        Fate aim = method.getAnnotation(Case.class).value();
        Fate seen = sites.stream()
                .filter(site -> site.owner.equals(method.getDeclaringClass().getName()))
                .filter(site -> site.method.equals(method.getName()))
                .map(Site::worst).max(Comparator.naturalOrder()).orElse(null);
        if (seen != aim) {
            System.out.println(method + " is to show " + aim + ", but showed " + seen);
        }
        return seen == aim;
    }
}
