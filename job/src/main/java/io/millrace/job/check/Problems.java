package io.millrace.job.check;

import static java.util.stream.Collectors.joining;

import io.millrace.connectors.row.Refusal;
import io.millrace.job.pipeline.PipelineError;
import java.util.List;

/** Several things that are wrong, each in a paragraph of its own. */
public final class Problems extends Refusal {
  private static final long serialVersionUID = 1L;

  private final boolean inTheFile;

  private Problems(List<Refusal> all) {
    super(all.stream().map(Refusal::getMessage).collect(joining("\n\n")));
    this.inTheFile = all.stream().anyMatch(PipelineError.class::isInstance);
  }

  /** One refusal that stands for all of these. */
  public static Refusal of(List<Refusal> all) {
    return all.size() == 1 ? all.get(0) : new Problems(all);
  }

  /** The exit status of a command that meets a refusal. */
  public static int status(Refusal refusal) {
    return refusal instanceof PipelineError
            || (refusal instanceof Problems several && several.inTheFile)
        ? 2
        : 1;
  }
}
