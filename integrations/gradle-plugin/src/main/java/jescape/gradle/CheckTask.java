package jescape.gradle;

import java.io.IOException;
import jescape.plugin.Goals;
import jescape.plugin.JescapeException;
import org.gradle.api.tasks.UntrackedTask;

/** Fails if a promise does not hold. */
@UntrackedTask(because = GoalTask.WHY_UNTRACKED)
public abstract class CheckTask extends GoalTask {
  @Override
  final void run(Goals goals) throws IOException, JescapeException {
    goals.check();
  }
}
