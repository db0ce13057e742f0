package jescape.maven;

import java.io.IOException;
import java.util.Collections;
import jescape.plugin.BaseBuild;
import jescape.plugin.BuildModule;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;

/** Only for the diff goal, which runs it in the build of the base to learn that build's modules. */
@Mojo(name = "describe", aggregator = true, threadSafe = true)
public final class DescribeMojo extends ReactorMojo {
  @Override
  public void execute() throws MojoFailureException {
    try {
      for (BuildModule module : modules(Collections.emptyList())) {
        BaseBuild.describe(module);
      }
    } catch (IOException cause) {
      throw new MojoFailureException(cause.getMessage(), cause);
    }
  }
}
