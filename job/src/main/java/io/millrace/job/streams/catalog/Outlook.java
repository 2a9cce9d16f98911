package io.millrace.job.streams.catalog;

import java.util.List;
import java.util.function.BiFunction;

/**
 * The streams as a command sees them: what the job has told ClickHouse, and what it will find in
 * the config next.
 *
 * @param begun whether the job has had a stream
 */
public record Outlook(List<EventStream> streams, List<String> problems, boolean begun) {

  /** Throws a {@link Refusal} if Kafka or ClickHouse does not answer. */
  public static Outlook of(StreamSettings settings) {
    return by(StreamSurveyor::survey, settings);
  }

  /** The same with less reading: a stream that the job knows has the columns that it told of. */
  public static Outlook brief(StreamSettings settings) {
    return by(StreamSurveyor::glance, settings);
  }

  private static Outlook by(
      BiFunction<StreamSettings, Catalog, Survey> surveyor, StreamSettings settings) {
    Catalog told = told(settings);
    Survey survey = surveyor.apply(settings, told);
    Catalog next = told.after(survey, settings);
    return new Outlook(next.active(), next.problems(survey), !told.streams().isEmpty());
  }

  private static Catalog told(StreamSettings settings) {
    return settings
        .clickhouse()
        .ask(clickhouse -> new StreamTable(clickhouse, settings.pipeline()).catalog());
  }
}
