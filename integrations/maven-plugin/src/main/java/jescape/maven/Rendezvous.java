package jescape.maven;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;

/**
 * Lets a goal that Maven runs in each module act once, when the last of them gets there.
 *
 * <p>Invariant: it waits only for modules in which Maven will run the same execution. To wait for another would skip
 * the gate in silence. Modules may load the plugin apart, so they share only types of the JDK and of Maven.
 */
final class Rendezvous {
  private final MavenSession session;
  private final MojoExecution execution;
  private final List<MavenProject> expected;

  Rendezvous(MavenSession session, MojoExecution execution) {
    this.session = session;
    this.execution = execution;
    this.expected = session.getProjects().stream().filter(this::runsIn).collect(toList());
  }

  /**
   * Notes that a module got here, with what it would do; nothing if it skips the goal.
   *
   * @return for the last module, the action of the first one that configures the plugin and does not skip it
   */
  Optional<Callable<?>> arrive(MavenProject project, Optional<Callable<?>> action) {
    if (execution.getSource() == MojoExecution.Source.CLI && execution.getMojoDescriptor().isAggregator()) {
      return action;
    }
    Map<String, Object> arrived =
        session.getPluginContext(execution.getMojoDescriptor().getPluginDescriptor(), session.getProjects().get(0));
    synchronized (arrived) {
      boolean isNew = arrived.put(keyOf(project), action) == null;
      if (!isNew || !expected.stream().map(this::keyOf).allMatch(arrived::containsKey)) {
        return Optional.empty();
      }
      return expected.stream()
          .sorted(comparing(each -> pluginOf(each) == null))
          .map(each -> (Optional<?>) arrived.get(keyOf(each)))
          .filter(Optional::isPresent)
          .findFirst()
          .map(found -> (Callable<?>) found.get());
    }
  }

  /** The modules that neither get here nor have ended. */
  List<MavenProject> unfinished() {
    return session.getProjects().stream()
        .filter(project -> !expected.contains(project) && session.getResult().getBuildSummary(project) == null)
        .collect(toList());
  }

  private String keyOf(MavenProject project) {
    return String.join(" ", project.getId(), execution.getGoal(), execution.getExecutionId(),
        execution.getLifecyclePhase());
  }

  private Plugin pluginOf(MavenProject project) {
    return project.getPlugin(execution.getPlugin().getKey());
  }

  private boolean runsIn(MavenProject project) {
    if (execution.getSource() == MojoExecution.Source.CLI) {
      return true;
    }
    Plugin plugin = pluginOf(project);
    PluginExecution declared = plugin == null ? null : plugin.getExecutionsAsMap().get(execution.getExecutionId());
    if (declared == null || !declared.getGoals().contains(execution.getGoal())) {
      return false;
    }
    String phase = declared.getPhase() == null ? execution.getMojoDescriptor().getPhase() : declared.getPhase();
    return Objects.equals(phase, execution.getLifecyclePhase());
  }
}
