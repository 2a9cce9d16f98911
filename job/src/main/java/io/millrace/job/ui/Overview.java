package io.millrace.job.ui;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import io.millrace.connectors.clickhouse.server.AlterHistory;
import io.millrace.connectors.clickhouse.server.AlterRow;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Failure;
import io.millrace.connectors.clickhouse.server.LetterTable;
import io.millrace.connectors.clickhouse.server.PulseTable;
import io.millrace.job.pipeline.Pipeline;
import io.millrace.job.status.Assessment;
import io.millrace.job.status.Status;
import io.millrace.job.streams.completeness.Period;
import io.millrace.job.streams.completeness.PeriodTable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that the page shows.
 *
 * @param now in milliseconds since 1970, by the clock of the history
 * @param step the milliseconds between two points of the history
 */
record Overview(
    Status status,
    long now,
    long step,
    List<PulseTable.Point> history,
    List<Period> periods,
    List<Letter> deadLetters,
    List<AlterRow> alters) {
  private static final int POINTS = 180;
  private static final Duration SHORTEST_STEP = Duration.ofSeconds(10);
  private static final int PERIODS = 48;
  private static final int LETTERS = 10;
  private static final int ALTERS = 20;
  private static final int PAYLOAD_BYTES = 400;

  /** A dead letter, with the beginning of its payload. */
  record Letter(String time, String table, String reason, String payload) {}

  /** The history and the letters are those of one table, or with null of all. */
  static Overview read(Pipeline pipeline, @Nullable String table, Duration span) {
    Status status = Assessment.of(pipeline, Assessment.longestLag(pipeline));
    Duration step = Comparators.max(SHORTEST_STEP, span.dividedBy(POINTS));
    try (ClickHouse clickhouse = pipeline.clickhouse().connect(Assessment.PATIENCE)) {
      PulseTable pulses = new PulseTable(clickhouse, pipeline.name());
      LetterTable letters = new LetterTable(clickhouse, pipeline.name());
      return new Overview(
          status,
          pulses.now(),
          step.toMillis(),
          pulses.history(table, span, step),
          new PeriodTable(clickhouse, pipeline.name()).newest(PERIODS),
          letters.exists()
              ? letters.newest(table, Map.of(), LETTERS).stream().map(Overview::letter).toList()
              : List.of(),
          Lists.reverse(new AlterHistory(clickhouse, pipeline.name()).list()).stream()
              .limit(ALTERS)
              .toList());
    } catch (SQLException e) {
      return new Overview(
          status.with(Failure.of(e).explain(pipeline.clickhouse()).getMessage()),
          System.currentTimeMillis(),
          step.toMillis(),
          List.of(),
          List.of(),
          List.of(),
          List.of());
    }
  }

  private static Letter letter(LetterTable.Stored stored) {
    byte[] payload = Objects.requireNonNullElse(stored.letter().payload(), new byte[0]);
    String shown = new String(payload, 0, Math.min(payload.length, PAYLOAD_BYTES), UTF_8);
    return new Letter(
        stored.time(),
        stored.table(),
        stored.reason(),
        shown + (payload.length > PAYLOAD_BYTES ? "…" : ""));
  }
}
