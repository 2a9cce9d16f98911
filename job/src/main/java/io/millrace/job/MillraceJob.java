package io.millrace.job;

import io.millrace.connectors.row.Refusal;
import io.millrace.job.check.Preflight;
import io.millrace.job.graph.FlinkSettings;
import io.millrace.job.graph.Wiring;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.pipeline.PipelineFile;
import java.nio.file.Path;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** What {@code flink run millrace-job.jar PIPELINE} runs. */
public final class MillraceJob {
  private MillraceJob() {}

  public static void main(String[] arguments) throws Exception {
    if (arguments.length != 1) {
      throw new Refusal(
          "The job takes one argument, the pipeline file: flink run millrace-job.jar pipeline.yaml");
    }
    Pipeline pipeline = PipelineFile.read(Path.of(arguments[0]), System.getenv());
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.configure(FlinkSettings.of(pipeline, env.getConfiguration()));
    Preflight preflight = Preflight.check(pipeline);
    Wiring.wire(
        env, pipeline, preflight.ledger().epochs(pipeline.name()), preflight.acceptedGaps());
    env.execute();
  }
}
