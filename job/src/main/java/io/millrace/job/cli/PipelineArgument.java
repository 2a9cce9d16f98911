package io.millrace.job.cli;

import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.pipeline.PipelineFile;
import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** The pipeline file, as the first argument of a command. */
final class PipelineArgument {
  @Parameters(index = "0", paramLabel = "PIPELINE", description = "The pipeline file.")
  Path file = Path.of("");

  Pipeline read() {
    return PipelineFile.read(file, System.getenv());
  }
}
