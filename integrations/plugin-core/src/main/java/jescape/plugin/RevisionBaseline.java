package jescape.plugin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/**
 * The baseline of a git revision, made with the head's settings. The last one is kept in the output folder, under a
 * name that stands for all that it depends on, so the base is built only when one of those changes.
 */
final class RevisionBaseline {
  private final Settings settings;
  private final Runner runner;
  private final Log log;

  RevisionBaseline(Settings settings, Runner runner, Log log) {
    this.settings = settings;
    this.runner = runner;
    this.log = log;
  }

  Path of(String revision, List<String> buildCommand) throws IOException, JescapeException {
    Git git = new Git(settings.root);
    String commit = git.forkPoint(revision);
    Path file = settings.output.resolve("base-" + key(commit, buildCommand) + ".baseline");
    if (Files.exists(file)) {
      log.line(Log.Level.INFO, "Comparing with " + commit + " of " + revision + ", as built before");
      return file;
    }
    log.line(Log.Level.INFO, "Building " + commit + " of " + revision + " to compare with");
    removeOlder();
    try (BaseBuild build = new BaseBuild(git)) {
      List<BuildModule> modules = build.run(commit, buildCommand, log);
      try {
        runner.passes(Arrays.asList("baseline", "--out=" + file), new Program(modules, settings));
      } catch (JescapeException cause) {
        throw new JescapeException("In the base, " + commit + ": " + cause.getMessage());
      }
    }
    return file;
  }

  private UUID key(String commit, List<String> buildCommand) throws IOException {
    List<Object> parts = new ArrayList<>(Arrays.asList(
        commit, buildCommand, runner.versions(), Jdk.running(), settings.root, settings.excludes, settings.part));
    for (Path folder = settings.root; folder != null; folder = folder.getParent()) {
      Path configuration = folder.resolve("jescape.toml");
      if (Files.isRegularFile(configuration)) {
        parts.add(Files.readAllLines(configuration, ISO_8859_1));
      }
    }
    return UUID.nameUUIDFromBytes(parts.toString().getBytes(UTF_8));
  }

  private void removeOlder() throws IOException {
    try (DirectoryStream<Path> older = Files.newDirectoryStream(settings.output, "base-*.baseline")) {
      for (Path file : older) {
        Files.delete(file);
      }
    }
  }
}
