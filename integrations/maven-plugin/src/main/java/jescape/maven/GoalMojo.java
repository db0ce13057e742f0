package jescape.maven;

import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import jescape.plugin.Goals;
import jescape.plugin.JescapeException;
import jescape.plugin.Log;
import jescape.plugin.Settings;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;

/** A goal that runs jescape once, on all modules. Relative paths start at the project's root. */
abstract class GoalMojo extends ReactorMojo {
  @Parameter(defaultValue = "${project}", readonly = true, required = true)
  private MavenProject project;

  @Parameter(defaultValue = "${mojoExecution}", readonly = true, required = true)
  MojoExecution execution;

  /** Skips the goal, if it is set for all modules. To leave out one module, use {@code excludes}. */
  @Parameter(property = "jescape.skip", defaultValue = "false")
  private boolean skip;

  /** An installed jescape, by its path or by its name on the PATH. By default, the one that the plugin carries. */
  @Parameter(property = "jescape.executable")
  private String executable;

  /** The home of the JDK to link against. By default, the newest of the modules' toolchains, or else Maven's own. */
  @Parameter(property = "jescape.jdk")
  private String jdk;

  /** The artifact ids of modules that are not judged. They still count as libraries. */
  @Parameter(property = "jescape.excludes")
  private List<String> excludes = new ArrayList<>();

  /** The baseline file. By default, {@code jescape.baseline}. */
  @Parameter(property = "jescape.baseline")
  private String baseline;

  /** Shortens no list that the goals diff and check print. */
  @Parameter(property = "jescape.all", defaultValue = "false")
  private boolean all;

  /** Does the goal's own part. */
  abstract void run(Goals goals) throws IOException, JescapeException;

  @Override
  public final void execute() throws MojoFailureException {
    if (skip) {
      getLog().info("Skipped");
    }
    Rendezvous rendezvous = new Rendezvous(session, execution);
    Optional<Callable<?>> action =
        rendezvous.arrive(project, skip ? Optional.empty() : Optional.of(() -> runOnAll(rendezvous)));
    if (!action.isPresent()) {
      return;
    }
    try {
      action.get().call();
    } catch (Exception cause) {
      // Maven blames the module that it is at, and offers to resume there.
      String advice = session.getProjects().size() == 1 ? ""
          : "\nThe goal is for all modules of this run. Build them all again: `-rf` would leave some out.";
      throw new MojoFailureException(cause.getMessage() + advice, cause);
    }
  }

  /** The project at the root, also if Maven was started in one of its modules. */
  private MavenProject root() {
    MavenProject root = session.getAllProjects().stream()
        .filter(MavenProject::isExecutionRoot).findFirst().orElse(session.getTopLevelProject());
    while (root.hasParent() && isFolderOfModules(root.getParent(), root)) {
      root = root.getParent();
    }
    return root;
  }

  /** Whether some of the root's modules are not in this run. */
  private boolean isPartial() {
    return session.getProjects().size() < session.getAllProjects().size()
        || !session.getProjects().contains(root())
        || !session.getRequest().isRecursive() && !root().getModules().isEmpty();
  }

  private static boolean isFolderOfModules(MavenProject parent, MavenProject child) {
    return parent.getBasedir() != null && !parent.getModules().isEmpty()
        && child.getBasedir().toPath().startsWith(parent.getBasedir().toPath());
  }

  private Void runOnAll(Rendezvous rendezvous) throws IOException, JescapeException {
    run(new Goals(settings(), modules(rendezvous.unfinished()), this::log));
    return null;
  }

  /** A goal adds its own parameters to these. */
  Settings settings() {
    MavenProject root = root();
    Settings settings = new Settings(root.getBasedir().toPath(), Paths.get(root.getBuild().getDirectory(), "jescape"))
        .executable(executable).jdk(jdk).excludes(excludes).baseline(baseline).all(all, "-Djescape.all");
    List<String> names = session.getProjects().stream().map(MavenProject::getArtifactId).collect(toList());
    return isPartial() ? settings.part(names) : settings;
  }

  private void log(Log.Level level, String text) {
    if (level == Log.Level.ERROR) {
      getLog().error(text);
    } else if (level == Log.Level.WARNING) {
      getLog().warn(text);
    } else {
      getLog().info(text);
    }
  }
}
