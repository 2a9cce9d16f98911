package io.millrace.connectors.kafka.decode;

import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Table;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Turns the records of one table into rows of version 0, on one thread. */
public interface Decoder {
  Table table();

  /**
   * Adds what a record gives to a builder of {@link #table}.
   *
   * @throws BadValue if the record is a dead letter; then nothing was added
   */
  RecordDecoder.Outcome decode(ConsumerRecord<byte[], byte[]> record, RowsBuilder rows);
}
