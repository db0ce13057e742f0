package oracle.generator;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import oracle.probe.Site;

/**
 * Writes, compiles and runs generated programs, many at a time since a compiler is slow to start.
 *
 * <p>Usage: {@code Batch GRAMMAR javac|ecj (FOLDER FIRST COUNT)...}. Each folder gets {@code sources/},
 * {@code library/}, {@code client/}, {@code observed.tsv} and the tables of {@link Evidence}, and is
 * printed when it is complete.
 */
public final class Batch {
    private final Grammar grammar;
    private final Path folder;
    private final List<String> sources = new ArrayList<>();

    private Batch(Grammar grammar, Path folder) {
        this.grammar = grammar;
        this.folder = folder;
    }

    public static void main(String[] args) throws Exception {
        Grammar grammar = new Grammar(Path.of(args[0]));
        for (int i = 2; i < args.length; i += 3) {
            long first = Long.parseLong(args[i + 1]);
            long end = first + Long.parseLong(args[i + 2]);
            Batch batch = new Batch(grammar, Path.of(args[i]));
            batch.write(first, end);
            batch.compile(args[1]);
            batch.run(first, end);
            System.out.println(args[i]);
        }
    }

    private void write(long first, long end) throws IOException {
        write("support/Dice.java", new Expander(grammar, 0).source("DiceFile"));
        write("support/Wide.java", WideClass.source());
        for (long number = first; number < end; number++) {
            Expander expander = new Expander(grammar, number);
            write("library/p" + number + "/Library.java", expander.source("LibraryFile"));
            write("client/p" + number + "/Client.java", expander.source("ClientFile"));
        }
    }

    private void write(String name, String source) throws IOException {
        Path file = folder.resolve("sources").resolve(name);
        Files.createDirectories(file.getParent());
        sources.add(Files.writeString(file, source).toString());
    }

    private void compile(String compiler) throws IOException, ReflectiveOperationException {
        Path classes = Files.createDirectories(folder.resolve("library"));
        List<String> options = new ArrayList<>(List.of("-source", "17", "-target", "17", "-proc:none", "-nowarn",
                "-cp", classes.toString(), "-d", classes.toString()));
        options.addAll(sources);
        if (!(compiler.equals("ecj") ? ecj(options) : javac(options))) {
            throw new IOException(compiler + " rejects the programs in " + folder);
        }
        // The open world must not see the clients.
        Files.move(classes.resolve("client"), Files.createDirectories(folder.resolve("client")).resolve("client"));
    }

    private static boolean javac(List<String> options) {
        options.add("-XDsuppressNotes");
        return ToolProvider.findFirst("javac").orElseThrow()
                .run(System.err, System.err, options.toArray(String[]::new)) == 0;
    }

    /** By reflection, so that only those who ask for ecj need it. */
    private static boolean ecj(List<String> options) throws ReflectiveOperationException {
        PrintWriter log = new PrintWriter(System.err, true);
        Class<?> main = Class.forName("org.eclipse.jdt.internal.compiler.batch.Main");
        Object compiler = main.getConstructor(PrintWriter.class, PrintWriter.class, boolean.class)
                .newInstance(log, log, false);
        return (Boolean) main.getMethod("compile", String[].class)
                .invoke(compiler, (Object) options.toArray(String[]::new));
    }

    private void run(long first, long end) throws IOException, ReflectiveOperationException, InterruptedException {
        Site.forgetAll();
        Evidence evidence = new Evidence();
        ProgramRunner runner =
                new ProgramRunner(List.of(folder.resolve("library"), folder.resolve("client")), evidence);
        for (long number = first; number < end; number++) {
            runner.run("p" + number);
        }
        Site.writeTable(folder.resolve("observed.tsv"));
        evidence.write(folder);
    }
}
