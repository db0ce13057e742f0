package oracle.generator;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import oracle.probe.Instrumenter;
import oracle.probe.Invocation;
import oracle.probe.Probe;
import oracle.probe.Site;

/** Loads generated programs with probes in them, and runs each with many throws of its dice. */
final class ProgramRunner extends ClassLoader {
    private static final int RUNS = 60;
    /** Small, because a collection that holds itself overflows any stack. */
    private static final long STACK_BYTES = 256 * 1024;

    private static final Invocation UNWATCHED = new Invocation() {
        @Override
        protected boolean samples(Site site) {
            return false;
        }

        @Override
        protected void watch(Site site, Object object) {}

        @Override
        protected void end(Object outcome) {}
    };

    private final List<Path> classPath;
    private final Evidence evidence;

    ProgramRunner(List<Path> classPath, Evidence evidence) {
        super(ProgramRunner.class.getClassLoader());
        this.classPath = classPath;
        this.evidence = evidence;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        Path file = classPath.stream().map(root -> root.resolve(name.replace('.', '/') + ".class"))
                .filter(Files::exists).findFirst().orElseThrow(() -> new ClassNotFoundException(name));
        try {
            byte[] bytes = Instrumenter.instrument(Files.readAllBytes(file), true);
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }

    void run(String program) throws ClassNotFoundException, NoSuchMethodException, InterruptedException {
        Class<?> client = loadClass("client." + program + ".Client");
        Method entry = client.getMethod("run", int.class);
        List<Field> statics = new ArrayList<>();
        for (Class<?> holder : List.of(client, loadClass("library." + program + ".Library"))) {
            for (Field field : holder.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
                    statics.add(field);
                }
            }
        }
        // The first pass links constants and initialises classes, whose objects would pass for a call's own.
        Probe.judgeWith(arguments -> UNWATCHED);
        runAll(entry);
        Probe.judgeWith(arguments -> new WalkedInvocation(statics, arguments, evidence));
        runAll(entry);
    }

    /** ecj 3.32 writes a method reference that cannot be linked if its receiver has an intersection type. */
    private static boolean isExpected(Throwable thrown) {
        return thrown instanceof RuntimeException || thrown instanceof StackOverflowError
                || thrown instanceof BootstrapMethodError;
    }

    /** On a new thread, whose {@code ThreadLocal}s are the program's alone. */
    static void runAll(Method entry) throws InterruptedException {
        FutureTask<Void> task = new FutureTask<>(() -> {
            for (int run = 0; run < RUNS; run++) {
                WalkedInvocation.startRun();
                try {
                    entry.invoke(null, run);
                } catch (InvocationTargetException thrown) {
                    if (!isExpected(thrown.getCause())) {
                        throw thrown;
                    }
                }
            }
            return null;
        });
        new Thread(null, task, "program", STACK_BYTES).start();
        try {
            task.get();
        } catch (ExecutionException cause) {
            throw new IllegalStateException("cannot run " + entry, cause);
        }
    }
}
