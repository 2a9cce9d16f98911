package io.millrace.job.verify;

import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.row.Storage;
import io.millrace.connectors.row.type.TimeType;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A ClickHouse table to compare with its source.
 *
 * @param number its place among the subjects, which each row of an answer begins with
 * @param fields the columns to compare, the key's first, in the order of the source's key, and the
 *     path last
 * @param blocks the size of the source's largest partition
 */
record Subject(
    int number,
    String name,
    SourceTable source,
    List<Field> fields,
    @Nullable Formula filter,
    Storage.@Nullable Retention retention,
    long blocks,
    List<String> notes) {

  /** A row this close to the end of its retention could expire while it is being compared. */
  private static final Duration MARGIN = Duration.ofMinutes(1);

  List<Field> key() {
    return fields.subList(0, source.key().size());
  }

  List<SourceColumn> sourceKey() {
    return key().stream().map(field -> field.inputs().get(0)).toList();
  }

  Optional<Field.Located> path() {
    return fields.get(fields.size() - 1).origin() instanceof Field.Located located
        ? Optional.of(located)
        : Optional.empty();
  }

  /** The source columns that a row is made from, the key's first. */
  List<SourceColumn> inputs() {
    return Stream.concat(
            fields.stream().flatMap(field -> field.inputs().stream()),
            filter == null ? Stream.empty() : filter.inputs().stream())
        .distinct()
        .toList();
  }

  /** Rows whose field of this index is before the time may be present or absent. */
  record Horizon(int field, Instant time) {}

  Optional<Horizon> horizon(Instant now) {
    if (retention == null) {
      return Optional.empty();
    }
    int field = fields.stream().map(Field::name).toList().indexOf(retention.column());
    Duration tick = ((TimeType) fields.get(field).type().notNull()).tick();
    // A date expires by the server's time zone, so it gets a day more.
    Instant time = now.minusSeconds(retention.seconds()).plus(MARGIN).plus(tick.multipliedBy(2));
    return Optional.of(
        new Horizon(
            field, time.truncatedTo(tick.toDays() > 0 ? ChronoUnit.DAYS : ChronoUnit.SECONDS)));
  }

  /** Where the field of this index begins in a row in RowBinary form. */
  int offset(byte[] row, int field) {
    int at = 0;
    for (int i = 0; i < field; i++) {
      at = fields.get(i).type().skip(row, at);
    }
    return at;
  }
}
