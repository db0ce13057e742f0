package jescape.maven;

import java.io.IOException;
import jescape.plugin.Goals;
import jescape.plugin.JescapeException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;

/** Fails if a NoEscape or NoAllocation promise does not hold. It needs no earlier version. */
@Mojo(name = "check", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class CheckMojo extends GoalMojo {
  @Override
  void run(Goals goals) throws IOException, JescapeException {
    goals.check();
  }
}
