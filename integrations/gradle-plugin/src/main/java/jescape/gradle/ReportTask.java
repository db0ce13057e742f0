package jescape.gradle;

import java.io.IOException;
import jescape.plugin.Goals;
import jescape.plugin.JescapeException;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Writes the page {@code build/jescape/report.html}. */
@UntrackedTask(because = GoalTask.WHY_UNTRACKED)
public abstract class ReportTask extends GoalTask {
  /** A JFR recording or collapsed stacks, for what each line costs. Gradle has a {@code --profile} of its own. */
  @Internal
  @Option(option = "recording", description = "A JFR recording or collapsed stacks, for what each line costs.")
  public abstract Property<String> getRecording();

  @Override
  final void run(Goals goals) throws IOException, JescapeException {
    goals.report(getRecording().getOrNull());
  }
}
