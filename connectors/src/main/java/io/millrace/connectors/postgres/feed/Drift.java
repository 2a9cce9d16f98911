package io.millrace.connectors.postgres.feed;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.Selected;
import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.catalog.SourceType;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * Tells whether a table can follow a change of its source without a load. It can when a column is
 * dropped, renamed, widened in place or added with a constant, and when an empty partition is
 * added.
 */
public final class Drift {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final Postgres postgres;
  private final Shape old;
  private final Projection now;

  private Drift(Postgres postgres, Shape old, Projection now) {
    this.postgres = postgres;
    this.old = old;
    this.now = now;
  }

  /** What the stored rows hold in each new column, or nothing if only a load can tell. */
  public static Optional<List<Element.Initial>> follow(Postgres postgres, Shape old, Projection now)
      throws SQLException {
    return new Drift(postgres, old, now).follow();
  }

  private Optional<List<Element.Initial>> follow() throws SQLException {
    if (old.basis() != now.shape().basis()
        || excludesMore()
        || renamesALabel()
        || !hasOnlyEmptyNewPartitions()) {
      return Optional.empty();
    }
    List<Element.Initial> initials = new ArrayList<>();
    for (int i = 0; i < now.outputs().size(); i++) {
      Shape.Part part = now.shape().parts().get(i);
      if (!old.parts().contains(part)) {
        Optional<Element.Initial> initial =
            old.names().contains(part.name())
                ? Optional.empty()
                : initial(part, now.outputs().get(i));
        if (initial.isEmpty()) {
          return Optional.empty();
        }
        initials.add(initial.get());
      }
    }
    return Optional.of(initials);
  }

  /** A column that the user takes out must lose its values, unlike one that the source drops. */
  private boolean excludesMore() {
    Set<String> kept = now.shape().names();
    return old.parts().stream()
        .anyMatch(part -> !kept.contains(part.name()) && now.source().column(part.name()) != null);
  }

  /** An enum's label is not stored in the rows, so PostgreSQL renames it with no change to them. */
  private boolean renamesALabel() {
    return old.labels().entrySet().stream()
        .anyMatch(label ->
            !now.shape()
                .labels()
                .getOrDefault(label.getKey(), label.getValue())
                .equals(label.getValue()));
  }

  /** The rows that an attached partition brings are not in the WAL. */
  private boolean hasOnlyEmptyNewPartitions() throws SQLException {
    long newest = Projection.newestPartition(old.partitions());
    long[] added =
        now.source().partitions().stream()
            .mapToLong(SourceTable.Partition::oid)
            .filter(oid -> oid > newest)
            .toArray();
    return now.partitionsUpTo(newest) == old.partitions()
        && (added.length == 0 || postgres.areEmpty(added));
  }

  private Optional<Element.Initial> initial(Shape.Part part, Output output) throws SQLException {
    for (Shape.Part earlier : old.parts()) {
      if (earlier.origin() == part.origin()) {
        return Optional.of(new Element.Initial(part.name(), earlier.name(), null));
      }
    }
    Input input = output.input();
    if (input == null
        || output.isAdjusted()
        || input.column().generated()
        || !isNew(input.column())) {
      return Optional.empty();
    }
    List<byte[]> defaults = postgres.valuesOfOlderRows(now.source(), input.column());
    if (defaults.isEmpty()) {
      return Optional.of(new Element.Initial(part.name(), null, null));
    }
    return defaults.size() > 1
        ? Optional.empty()
        : text(input, defaults.get(0)).map(text -> new Element.Initial(part.name(), null, text));
  }

  /** A column that came and went unseen may have had the same name, in changes yet to be read. */
  private boolean isNew(SourceColumn column) {
    long added =
        now.source().columns().stream().filter(each -> each.number() > old.lastColumn()).count();
    return column.number() > old.lastColumn()
        && added == now.shape().lastColumn() - old.lastColumn();
  }

  /**
   * The text of the one element of an array in binary, if ClickHouse would read it back exactly.
   */
  private static Optional<String> text(Input input, byte[] array) {
    SourceType source = input.column().type();
    if (input.type().form() != Selected.Form.BINARY
        || source.element() != null
        || source.name().equals("bytea")) {
      return Optional.empty();
    }
    ColumnType type = ColumnTypes.parse(input.type().nearest()).notNull();
    Bytes bytes = new Bytes(16);
    int headers = 24;
    try {
      input.type().decoder().decode(array, headers, array.length - headers, type, bytes);
    } catch (BadValue e) {
      return Optional.empty();
    }
    Object value = requireNonNull(type.read(bytes.array(), 0));
    if (value instanceof Instant time) {
      return Optional.of(
          source.name().equals("date")
              ? LocalDate.ofInstant(time, ZoneOffset.UTC).toString()
              : TIME.format(time));
    }
    if (value instanceof Double number) {
      // ClickHouse's parser of floats is not exact.
      return number == (int) (double) number ? Optional.of(number.toString()) : Optional.empty();
    }
    return Optional.of(
        value instanceof BigDecimal number ? number.toPlainString() : value.toString());
  }
}
