package jescape.maven;

import java.io.IOException;
import jescape.plugin.Goals;
import jescape.plugin.JescapeException;
import org.apache.maven.plugins.annotations.Mojo;

/** Writes the baseline of all modules, to be kept in git. */
@Mojo(name = "baseline", aggregator = true, threadSafe = true)
public final class BaselineMojo extends GoalMojo {
  @Override
  void run(Goals goals) throws IOException, JescapeException {
    goals.baseline();
  }
}
