package io.millrace.connectors.kafka.decode;

import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.feed.Start;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.kafka.tape.Field;
import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.type.BadValue;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the rows in records' values as maps, lists and scalars, to see what fields they have. */
public final class RowObjects {
  private final Tape tape = new Tape();
  private final RecordFields fields = new RecordFields(tape);
  private final RecordFormat format;
  private final Field row;

  public RowObjects(KafkaServer server, Format format, String table) {
    this.format =
        RecordFormat.of(
            new KafkaFeed(
                table,
                List.of(),
                format,
                Start.EARLIEST,
                List.of(),
                null,
                List.of(),
                Layout.of(Mode.APPEND)),
            server,
            tape);
    this.row =
        fields.at(format == Format.DEBEZIUM_JSON ? List.of("_value", "after") : List.of("_value"));
  }

  /** The row, unless the value is not in this format, or holds none. */
  public Optional<Map<?, ?>> read(byte[] value) {
    try {
      tape.reset(null, value);
      return format.readValue(fields) == RecordFormat.Action.STORE
              && tape.toObject(row.token()) instanceof Map<?, ?> object
          ? Optional.of(object)
          : Optional.empty();
    } catch (BadValue e) {
      return Optional.empty();
    }
  }
}
