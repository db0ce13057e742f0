package oracle.witness;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.Set;
import oracle.probe.Instrumenter;
import oracle.probe.Probe;
import oracle.probe.Site;

/**
 * Watches the classes of the jars and folders in {@code -Dwitness.input} (real paths), and writes what it saw to
 * {@code -Dwitness.table} on exit.
 */
public final class Agent implements ClassFileTransformer {
    private final Set<String> inputs = Set.of(System.getProperty("witness.input").split(File.pathSeparator));

    private Agent() {}

    public static void premain(String options, Instrumentation instrumentation) {
        if (!System.getProperty("java.vm.info").startsWith("interpreted")) {
            throw new IllegalStateException("run with -Xint: compiled code may keep dead objects alive");
        }
        Probe.judgeWith(CollectedInvocation::new);
        instrumentation.addTransformer(new Agent());
        Path table = Path.of(System.getProperty("witness.table"));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                Site.writeTable(table);
            } catch (IOException cause) {
                throw new UncheckedIOException(cause);
            }
        }));
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
        CodeSource source = domain == null ? null : domain.getCodeSource();
        try {
            if (source == null || source.getLocation() == null || !source.getLocation().getProtocol().equals("file")
                    || !inputs.contains(Path.of(source.getLocation().toURI()).toString())) {
                return null;
            }
            return Instrumenter.instrument(bytes);
        } catch (URISyntaxException | RuntimeException cause) {
            // The JVM would drop the exception in silence.
            System.err.println("witness: " + name + " is not watched: " + cause);
            return null;
        }
    }
}
