package io.millrace.job.pipeline;

import io.millrace.connectors.row.Refusal;

/** A mistake in the pipeline file. A command that meets one exits with status 2. */
public final class PipelineError extends Refusal {
  private static final long serialVersionUID = 1L;

  PipelineError(String file, String problem) {
    super(file + ": " + problem);
  }

  PipelineError(String file, int line, String problem) {
    this(file + ":" + line, problem);
  }
}
