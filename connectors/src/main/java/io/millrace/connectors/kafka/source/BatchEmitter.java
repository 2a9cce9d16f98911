package io.millrace.connectors.kafka.source;

import io.millrace.connectors.kafka.decode.Decoder;
import io.millrace.connectors.kafka.decode.Letters;
import io.millrace.connectors.kafka.decode.RecordDecoder;
import io.millrace.connectors.kafka.server.Partitions;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.type.BadValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns a poll into rows, dead letters and marks. */
public final class BatchEmitter {
  private static final Logger LOG = LoggerFactory.getLogger(BatchEmitter.class);

  private final String pipeline;
  private final String table;
  private final Map<TopicPartition, PartitionTime> times = new HashMap<>();
  private final Rejections rejections;
  private final Counter filtered;
  private final Counter skipped;
  private final Counter rejected;
  private Decoder decoder;
  private RowsBuilder rows;
  private RowsBuilder letters = new RowsBuilder(DeadLetters.TABLE);

  /** What became of the records of a poll that gave no row. */
  public static final class Tally {
    private final List<String> reasons = new ArrayList<>();
    private int records;
    private int filtered;
    private int skipped;
  }

  public BatchEmitter(String pipeline, Decoder decoder, MetricGroup metrics) {
    this.pipeline = pipeline;
    this.table = decoder.table().name();
    this.decoder = decoder;
    this.rows = new RowsBuilder(decoder.table());
    this.rejections = new Rejections(table, LOG::error);
    MetricGroup own = metrics.addGroup("table", table);
    this.filtered = own.counter("filteredRecords");
    this.skipped = own.counter("skippedRecords");
    this.rejected = own.counter("deadLetters");
  }

  /** Goes on with a decoder of the same table, in any definition, and lets go of its buffers. */
  public void use(Decoder next) {
    decoder = next;
    rows = new RowsBuilder(next.table());
    letters = new RowsBuilder(DeadLetters.TABLE);
  }

  /** Makes both tables known to the sink, which creates them even if they stay empty. */
  public void announce(Consumer<Element> out) {
    out.accept(new Element.Floor(rows.table(), 0));
    out.accept(new Element.Floor(letters.table(), 0));
  }

  /** Emits all that a poll gives. It counts in no metric until it is passed to {@link #count}. */
  public Tally emit(Fetched fetched, Consumer<Element> out) {
    Tally tally = new Tally();
    tally.records = fetched.count();
    for (TopicPartition partition : fetched.positions().keySet()) {
      if (rows.table().rule().ttlMillis() == null) {
        fetched.records().records(partition).forEach(record -> decode(record, tally, out));
      } else {
        emitWithClock(fetched, partition, tally, out);
      }
    }
    rows.drainTo(out);
    letters.drainTo(out);
    Map<String, Long> positions = new HashMap<>();
    fetched
        .positions()
        .forEach((partition, next) -> positions.put(Partitions.nameOf(partition), next));
    out.accept(new Element.Mark(table, positions));
    // Another committer may hold the dead letters, so they need marks of their own.
    out.accept(new Element.Mark(DeadLetters.NAME, Partitions.forDeadLetters(table, positions)));
    return tally;
  }

  public void count(Tally tally) {
    filtered.inc(tally.filtered);
    skipped.inc(tally.skipped);
    rejected.inc(tally.reasons.size());
    tally.reasons.forEach(rejections::add);
    rejections.judge(tally.records, System.nanoTime());
  }

  /** The clock follows the rows, so that no key is forgotten before they are judged. */
  private void emitWithClock(
      Fetched fetched, TopicPartition partition, Tally tally, Consumer<Element> out) {
    PartitionTime time = times.computeIfAbsent(partition, unused -> new PartitionTime());
    Consumer<Element> observed =
        element -> {
          if (element instanceof Rows some && some.tableName().equals(table)) {
            time.observe(some);
          }
          out.accept(element);
        };
    fetched.records().records(partition).forEach(record -> decode(record, tally, observed));
    rows.drainTo(observed);
    Idleness.Report report = fetched.idleness();
    long millis = report.idle().contains(partition) ? Element.Clock.IDLE : time.millis();
    out.accept(
        new Element.Clock(rows.table(), Partitions.nameOf(partition), report.partitions(), millis));
  }

  private void decode(ConsumerRecord<byte[], byte[]> record, Tally tally, Consumer<Element> out) {
    try {
      RecordDecoder.Outcome outcome = decoder.decode(record, rows);
      if (outcome == RecordDecoder.Outcome.FILTERED) {
        tally.filtered++;
      } else if (outcome == RecordDecoder.Outcome.SKIPPED) {
        tally.skipped++;
      }
    } catch (BadValue e) {
      DeadLetters.write(letters, 0, pipeline, table, e.reason(), Letters.of(record));
      tally.reasons.add(e.reason());
    }
    if (rows.isFull() || letters.isFull()) {
      (rows.isFull() ? rows : letters).drainTo(out);
    }
  }
}
