package jescape.maven;

import java.io.IOException;
import jescape.plugin.Goals;
import jescape.plugin.JescapeException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Writes the page target/jescape/report.html, with the lines to fix in all modules. */
@Mojo(name = "report", defaultPhase = LifecyclePhase.VERIFY, aggregator = true, threadSafe = true)
public final class ReportMojo extends GoalMojo {
  /** A JFR recording or collapsed stacks, for what each line costs. */
  @Parameter(property = "jescape.profile")
  private String profile;

  @Override
  void run(Goals goals) throws IOException, JescapeException {
    goals.report(profile);
  }
}
