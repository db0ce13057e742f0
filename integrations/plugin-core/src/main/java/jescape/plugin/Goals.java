package jescape.plugin;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** What the goals of Maven and the tasks of Gradle do, each on all modules at once. */
public final class Goals {
  private final Settings settings;
  private final Program program;
  private final Runner runner;
  private final Log log;

  /** Refuses modules that cannot be judged, and finds the executable. */
  public Goals(Settings settings, Collection<BuildModule> modules, Log log) throws IOException, JescapeException {
    Files.createDirectories(settings.output);
    this.settings = settings;
    this.program = new Program(modules, settings);
    this.runner = new Runner(
        settings, settings.jdk.isPresent() ? new Jdk(settings.jdk.get()) : Jdk.newest(program.jdks), log);
    this.log = log;
    settings.part.ifPresent(names -> log.line(Log.Level.WARNING,
        "This run builds a part of the project, so only these modules are judged: " + String.join(", ", names)));
  }

  /** Fails if a promise does not hold. */
  public void check() throws IOException, JescapeException {
    if (!runner.passes(gateCommand("check"), program)) {
      throw new JescapeException("A @NoEscape or @NoAllocation does not hold; see above.");
    }
  }

  /**
   * Fails on a regression since a git revision or, if that is null, since the baseline. {@code buildCommand} builds
   * the revision, as {@link BaseBuild} asks.
   */
  public void diff(String revision, List<String> buildCommand) throws IOException, JescapeException {
    List<String> command = gateCommand("diff");
    Optional<String> given = Settings.given(revision);
    Path base = given.isPresent()
        ? new RevisionBaseline(settings, runner, log).of(given.get(), buildCommand)
        : keptBaseline();
    settings.hot.forEach(pattern -> command.add("--hot=" + pattern));
    command.add(base.toString());
    if (!runner.passes(command, program)) {
      throw new JescapeException("jescape found a regression; see above.");
    }
  }

  /** Writes the baseline. */
  public void baseline() throws IOException, JescapeException {
    requireWholeProject("Run this on all of them, in " + settings.root + ".");
    Files.createDirectories(settings.baseline.getParent());
    write(Arrays.asList("baseline"), settings.baseline);
  }

  /** Writes the HTML page, with the costs of a recording unless {@code profile} is null. */
  public void report(String profile) throws IOException, JescapeException {
    List<String> command = withSources("report");
    Settings.given(profile).ifPresent(file -> command.add("--profile=" + file));
    write(command, settings.output.resolve("report.html"));
  }

  private Path keptBaseline() throws JescapeException {
    if (!Files.exists(settings.baseline)) {
      throw new JescapeException("There is nothing to compare with. Give the plugin a `revision`, such as origin/main,"
          + " or have it write the baseline, " + settings.baseline + ".");
    }
    requireWholeProject("Build all of them, compare with a `revision`, or skip jescape.");
    return settings.baseline;
  }

  private void requireWholeProject(String advice) throws JescapeException {
    if (settings.part.isPresent()) {
      throw new JescapeException("The baseline stands for all modules, and this run builds only some. " + advice);
    }
  }

  private void write(List<String> command, Path file) throws IOException, JescapeException {
    List<String> words = new ArrayList<>(command);
    words.add("--out=" + file);
    runner.passes(words, program);
    log.line(Log.Level.INFO, "Wrote " + file);
  }

  /** Removes the last run's reports, which a refusal would leave to be taken for its own. */
  private List<String> gateCommand(String name) throws IOException {
    Path markdown = settings.output.resolve(name + ".md");
    Path sarif = settings.output.resolve(name + ".sarif");
    Files.deleteIfExists(markdown);
    Files.deleteIfExists(sarif);
    List<String> command = withSources(name);
    command.addAll(Arrays.asList("--markdown=" + markdown, "--sarif=" + sarif));
    if (settings.all) {
      command.add("--all");
    }
    return command;
  }

  private List<String> withSources(String name) {
    List<String> command = new ArrayList<>(Arrays.asList(name));
    program.sources.forEach(folder -> command.add("--source=" + settings.relative(folder)));
    return command;
  }
}
