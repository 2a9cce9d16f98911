package io.millrace.connectors.kafka.decode;

import io.millrace.connectors.row.DeadLetters.Letter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;

/** Turns a record into a dead letter and back. The decoder cannot tell the two records apart. */
public final class Letters {
  private Letters() {}

  public static Letter of(ConsumerRecord<byte[], byte[]> record) {
    return new Letter(
        record.topic(),
        record.partition(),
        record.offset(),
        record.timestamp(),
        record.key(),
        headersOf(record),
        record.value());
  }

  public static ConsumerRecord<byte[], byte[]> toRecord(Letter letter) {
    RecordHeaders headers = new RecordHeaders();
    letter.headers().forEach(header -> headers.add(header.getKey(), header.getValue()));
    return new ConsumerRecord<>(
        letter.topic(),
        letter.partition(),
        letter.offset(),
        letter.timestampMillis(),
        TimestampType.CREATE_TIME,
        ConsumerRecord.NULL_SIZE,
        ConsumerRecord.NULL_SIZE,
        letter.key(),
        letter.payload(),
        headers,
        Optional.empty());
  }

  /** A header without a value counts as no header. */
  static List<Map.Entry<String, byte[]>> headersOf(ConsumerRecord<byte[], byte[]> record) {
    List<Map.Entry<String, byte[]>> headers = new ArrayList<>();
    for (Header header : record.headers()) {
      if (header.value() != null) {
        headers.add(Map.entry(header.key(), header.value()));
      }
    }
    return headers;
  }
}
