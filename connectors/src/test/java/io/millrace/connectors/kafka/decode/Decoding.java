package io.millrace.connectors.kafka.decode;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.feed.Start;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Rule;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.type.BadValue;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** A decoder under test, whose rows come back as text. */
final class Decoding {
  private final RecordDecoder decoder;

  Decoding(KafkaServer server, KafkaFeed feed) {
    decoder = new RecordDecoder(server, feed);
  }

  Decoding(KafkaFeed feed) {
    this(KafkaServer.at("unused:1"), feed);
  }

  static ColumnSetting column(String name, String type) {
    return new ColumnSetting(name, type, null, null, null, null);
  }

  static ColumnSetting formatted(String name, String type, String format) {
    return new ColumnSetting(name, type, null, null, null, format);
  }

  static KafkaFeed feed(
      Format format,
      @Nullable String filter,
      List<String> key,
      Mode mode,
      @Nullable Rule rule,
      ColumnSetting... columns) {
    return new KafkaFeed(
        "t",
        List.of("topic"),
        format,
        Start.EARLIEST,
        List.of(columns),
        filter,
        key,
        new Layout(mode, List.of(), null, null, rule));
  }

  static Decoding append(ColumnSetting... columns) {
    return new Decoding(feed(Format.JSON, null, List.of(), Mode.APPEND, null, columns));
  }

  static Rule comparing(String column, @Nullable String deleteColumn) {
    return new Rule(Rule.Hash.NONE, null, null, column, deleteColumn, Map.of());
  }

  String of(String value) {
    return of(null, value);
  }

  String of(@Nullable String key, @Nullable String value) {
    return ofBytes(
        key == null ? null : key.getBytes(UTF_8), value == null ? null : value.getBytes(UTF_8));
  }

  String ofBytes(byte @Nullable [] key, byte @Nullable [] value) {
    return of(new ConsumerRecord<>("topic", 0, 0, key, value));
  }

  /** A row as its values by name, a tombstone as "delete" and the same, or what else happened. */
  String of(ConsumerRecord<byte[], byte[]> record) {
    RowsBuilder builder = new RowsBuilder(decoder.table());
    try {
      RecordDecoder.Outcome outcome = decoder.decode(record, builder);
      return builder.isEmpty() ? outcome.toString() : show(builder.build(0));
    } catch (BadValue e) {
      assertThat(builder.out().size()).isZero();
      return "dead: " + e.reason();
    }
  }

  Rows rowsOf(byte @Nullable [] key, byte @Nullable [] value) {
    RowsBuilder builder = new RowsBuilder(decoder.table());
    decoder.decode(new ConsumerRecord<>("topic", 0, 0, key, value), builder);
    return builder.build(0);
  }

  static String show(Rows rows) {
    Table table = rows.table();
    Map<String, Object> values = new TreeMap<>();
    for (int at = rows.values(0), column = 0;
        at < rows.size();
        at = table.type(column++).skip(rows.data(), at)) {
      values.put(table.rowColumns().get(column).name(), table.type(column).read(rows.data(), at));
    }
    return (rows.isTombstone(0) ? "delete " : "") + values;
  }
}
