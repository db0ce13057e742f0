package jescape.maven;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import jescape.plugin.Goals;
import jescape.plugin.JescapeException;
import jescape.plugin.Settings;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Fails if the code allocates or escapes where a git revision, or else the baseline, did not. */
@Mojo(name = "diff", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class DiffMojo extends GoalMojo {
  /** A branch, tag or commit. The commit where HEAD left it is built and compared with, instead of the baseline. */
  @Parameter(property = "jescape.revision")
  private String revision;

  /** The entry points of the hot paths, as Class#method. They add to those of jescape.toml. */
  @Parameter(property = "jescape.hot")
  private List<String> hot = new ArrayList<>();

  /** The phases and options that build the revision. By default, compile, or process-classes if this run had it. */
  @Parameter(property = "jescape.baseArguments")
  private List<String> baseArguments = new ArrayList<>();

  @Override
  Settings settings() {
    return super.settings().hot(hot);
  }

  @Override
  void run(Goals goals) throws IOException, JescapeException {
    List<String> command = MavenCommand.like(session.getRequest());
    command.addAll(baseArguments.isEmpty() ? Collections.singletonList(lastPhaseOfClasses()) : baseArguments);
    command.add(execution.getPlugin().getId() + ":describe");
    goals.diff(revision, command);
  }

  /** A plugin may rewrite the classes after the compiler, and then must do so on both sides. */
  private String lastPhaseOfClasses() {
    String phase = "process-classes";
    return session.getProjects().stream().anyMatch(project -> project.hasLifecyclePhase(phase)) ? phase : "compile";
  }
}
