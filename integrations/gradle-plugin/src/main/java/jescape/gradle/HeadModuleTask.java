package jescape.gradle;

import java.io.IOException;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** Describes a project to the root project's tasks. */
@UntrackedTask(because = ModuleTask.WHY_UNTRACKED)
public abstract class HeadModuleTask extends ModuleTask {
  /** The description. */
  @OutputFile
  public abstract RegularFileProperty getFile();

  @TaskAction
  final void describe() throws IOException {
    module().write(getFile().get().getAsFile().toPath());
  }
}
