package jescape.maven;

import java.io.IOException;
import jescape.plugin.Goals;
import jescape.plugin.JescapeException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;

/** Writes the baseline of all modules, to be kept in git. */
@Mojo(name = "baseline", aggregator = true, threadSafe = true)
public final class BaselineMojo extends GoalMojo {
  @Override
  void run(Goals goals) throws IOException, JescapeException, MojoFailureException {
    if (isPartial()) {
      throw new MojoFailureException("A baseline of some modules would let all changes to the others pass."
          + " Run this on the whole project, in " + root().getBasedir() + ".");
    }
    goals.baseline();
  }
}
