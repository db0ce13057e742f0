package oracle.generator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs the programs of a batch with no probes in them. Usage: {@code PlainRunner FOLDER}, with its classes at hand. */
public final class PlainRunner {
    private PlainRunner() {}

    public static void main(String[] args) throws IOException, ReflectiveOperationException, InterruptedException {
        try (Stream<Path> programs = Files.list(Path.of(args[0], "client", "client"))) {
            for (Path program : programs.sorted().toList()) {
                ProgramRunner.runAll(
                        Class.forName("client." + program.getFileName() + ".Client").getMethod("run", int.class));
            }
        }
    }
}
