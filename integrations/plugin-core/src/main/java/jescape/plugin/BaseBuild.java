package jescape.plugin;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A build of an earlier commit, in a temporary worktree. The user's files, index and branches are not touched.
 * That build only describes its modules, so the commit need not know of the plugin.
 */
public final class BaseBuild implements AutoCloseable {
  private static final String DESCRIPTIONS_VARIABLE = "JESCAPE_MODULES";

  private final Git git;
  private final Path scratch;
  private final Path worktree;
  private final Thread onInterrupt = new Thread(this::remove);

  BaseBuild(Git git) throws IOException, JescapeException {
    // A build may take its name from its folder.
    Path name = git.root().getFileName();
    this.git = git;
    this.scratch = Files.createTempDirectory("jescape").toRealPath();
    this.worktree = scratch.resolve("base").resolve(name == null ? "root" : name.toString());
    Runtime.getRuntime().addShutdownHook(onInterrupt);
  }

  /** Within the build of a base: tells the build that started it of one module. */
  public static void describe(BuildModule module) throws IOException {
    String folder = System.getenv(DESCRIPTIONS_VARIABLE);
    if (folder == null) {
      throw new IOException("Only jescape's comparison with a revision can run this.");
    }
    module.writeInto(Paths.get(folder));
  }

  /** Runs a command that compiles the project and calls {@link #describe} for each module. */
  List<BuildModule> run(String commit, List<String> words, Log log) throws IOException, JescapeException {
    git.addWorktree(worktree, commit);
    Path project = worktree.resolve(git.prefix());
    if (!Files.isDirectory(project)) {
      throw new JescapeException("The base, " + commit + ", has no folder " + git.prefix() + ".");
    }
    Path descriptions = Files.createDirectory(scratch.resolve("modules"));
    ProcessBuilder command = Outcome.command(project, words).redirectErrorStream(true);
    command.environment().put(DESCRIPTIONS_VARIABLE, descriptions.toString());
    command.environment().put("JAVA_HOME", Jdk.running().toString());
    Outcome outcome = Outcome.of(command);
    if (outcome.status != 0) {
      log.lines(Log.Level.ERROR, outcome.out);
      throw new JescapeException("The base, " + commit + ", does not build. Its log is above.");
    }
    return BuildModule.readAll(descriptions);
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(onInterrupt);
    remove();
  }

  private void remove() {
    // A cancelled build must still wait for git.
    boolean isCancelled = Thread.interrupted();
    try {
      git.removeWorktree(worktree);
      try (Stream<Path> files = Files.walk(scratch)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    } catch (IOException cause) {
      throw new UncheckedIOException(cause);
    } finally {
      if (isCancelled) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
