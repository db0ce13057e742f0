package jescape.gradle;

import java.io.IOException;
import jescape.plugin.Goals;
import jescape.plugin.JescapeException;
import org.gradle.api.tasks.UntrackedTask;

/** Writes the baseline of all projects. */
@UntrackedTask(because = GoalTask.WHY_UNTRACKED)
public abstract class BaselineTask extends GoalTask {
  @Override
  final void run(Goals goals) throws IOException, JescapeException {
    goals.baseline();
  }
}
