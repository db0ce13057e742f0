package jescape.gradle;

import java.io.IOException;
import java.util.List;
import jescape.plugin.Goals;
import jescape.plugin.JescapeException;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Fails if the code allocates or escapes where a git revision, or else the baseline, did not. */
@UntrackedTask(because = GoalTask.WHY_UNTRACKED)
public abstract class DiffTask extends GoalTask {
  private final GradleCommand gradle = new GradleCommand(getProject().getGradle());

  /** By default, that of the {@code jescape} block. */
  @Internal
  @Option(option = "revision", description = "The branch, tag or commit to compare with, instead of the baseline.")
  public abstract Property<String> getRevision();

  @Override
  final void run(Goals goals) throws IOException, JescapeException {
    JescapeExtension extension = getExtension().get();
    List<String> command = gradle.forBase(getOutput().get().getAsFile().toPath());
    command.addAll(extension.getBaseArguments().get());
    goals.diff(getRevision().orElse(extension.getRevision()).getOrNull(), command);
  }
}
