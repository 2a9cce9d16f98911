package io.millrace.job.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.pipeline.PipelineFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The pipeline file, as the first argument of a command. */
final class PipelineArgument {
  @Parameters(index = "0", paramLabel = "PIPELINE", description = "The pipeline file.")
  Path file = Path.of("");

  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec command;

  Pipeline read() {
    return PipelineFile.read(file, System.getenv());
  }

  /** A mistake in the call of the command that takes this argument. */
  ParameterException badCall(String message) {
    return new ParameterException(requireNonNull(command).commandLine(), message);
  }
}
