#include "alloc-model/profile/recorder_options.h"

#include <fmt/format.h>

#include "support/error.h"

namespace jescape::alloc_model {

llvm::Expected<std::string> RecorderOptions::flags(const std::string& folder) const {
  if (folder.find_first_of("'\",%") != std::string::npos)
    return make_error("the JVM cannot record into " + folder +
                      "; set TMPDIR to a folder with a plainer name");
  std::string recording =
      fmt::format("filename={},maxsize={},settings=profile,jdk.ObjectAllocationSample#throttle=off", folder,
                  most_recorded_bytes);
  // The first keeps dead arrays alive, and the others would put secrets into a file that is passed around.
  for (const char* event :
       {"OldObjectSample", "InitialEnvironmentVariable", "InitialSystemProperty", "SystemProcess"})
    recording += fmt::format(",jdk.{}#enabled=false", event);
  if (delay > 0) recording += fmt::format(",delay={}s", delay);
  // With `dumponexit`, it would be written only if the JVM ended first; without, it is written either way.
  if (duration > 0) recording += fmt::format(",duration={}s,dumponexit=false", duration);

  std::string flags = "-Xlog:jfr+startup=off -XX:FlightRecorderOptions=stackdepth=256";
  // The first recording of a JVM throws compiled code away, so an empty one starts before the warm-up.
  if (delay > 0) flags += " -XX:StartFlightRecording=settings=none";
  flags += " '-XX:StartFlightRecording=" + recording + "'";
  if (is_exact)
    flags +=
        " -XX:-UseTLAB -XX:+UseG1GC -XX:-UseSerialGC -XX:-UseParallelGC -XX:-UseZGC -XX:-UseShenandoahGC";
  if (without_escape_analysis) flags += " -XX:-DoEscapeAnalysis";
  return flags;
}

}  // namespace jescape::alloc_model
