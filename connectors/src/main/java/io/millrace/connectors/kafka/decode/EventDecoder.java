package io.millrace.connectors.kafka.decode;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.kafka.event.EventField;
import io.millrace.connectors.kafka.event.EventTable;
import io.millrace.connectors.kafka.tape.Tape;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Decodes the events of one stream. A canary is skipped. */
public final class EventDecoder implements Decoder {
  private final EventFormat format;
  private final RecordDecoder decoder;
  private final Map<String, byte[]> prefixes = new HashMap<>();

  /** Takes the datacenter of each of the stream's topics. */
  public EventDecoder(EventTable table, Map<String, String> datacenters) {
    Tape tape = new Tape();
    RecordFields fields = new RecordFields(tape);
    format = new EventFormat(table, fields, tape);
    decoder =
        new RecordDecoder(table.feed(List.copyOf(datacenters.keySet())), format, fields, tape);
    datacenters.forEach((topic, datacenter) -> prefixes.put(topic, datacenter.getBytes(UTF_8)));
  }

  @Override
  public Table table() {
    return decoder.table();
  }

  @Override
  public RecordDecoder.Outcome decode(ConsumerRecord<byte[], byte[]> record, RowsBuilder rows) {
    format.expect(prefixes.getOrDefault(record.topic(), new byte[0]), record.timestamp());
    return decoder.decode(record, rows);
  }

  /** The fields that could have become inferred columns, since this was last asked. */
  public List<EventField> takeUnknownFields() {
    return format.shape().takeUnknown();
  }

  /** The schemas that events have named, up to a hundred. */
  public Set<String> versions() {
    return format.versions();
  }
}
