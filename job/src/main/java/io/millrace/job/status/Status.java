package io.millrace.job.status;

import io.millrace.connectors.postgres.catalog.SlotUse;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a pipeline stands.
 *
 * @param running null if ClickHouse did not answer
 * @param slot null if there is none, or PostgreSQL did not answer
 * @param problems all that is wrong or blocking, each with its remedy
 */
public record Status(
    String pipeline,
    @Nullable Boolean running,
    @Nullable SlotUse slot,
    List<TableStatus> tables,
    List<String> problems) {
  /** The same with one more problem, unless it is known. */
  public Status with(String problem) {
    return new Status(
        pipeline,
        running,
        slot,
        tables,
        Stream.concat(problems.stream(), Stream.of(problem)).distinct().toList());
  }
}
