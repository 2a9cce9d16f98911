package io.millrace.connectors.kafka.source;

import io.millrace.connectors.kafka.server.Partitions;
import io.millrace.connectors.row.Refusal;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what happens when Kafka does not hold the offsets that a table needs next. */
final class Gaps {
  private static final Logger LOG = LoggerFactory.getLogger(Gaps.class);

  private final String table;
  private final Map<String, Long> accepted;

  Gaps(String table, Map<String, Long> accepted) {
    this.table = table;
    this.accepted = accepted;
  }

  /**
   * Returns where each partition goes on.
   *
   * @throws Refusal unless the user has accepted the loss of all that lies between
   */
  Map<TopicPartition, Long> resume(
      Map<TopicPartition, Long> needed, Map<TopicPartition, Long> beginnings) {
    Set<String> lost = new TreeSet<>();
    needed.forEach((partition, offset) -> {
      String name = Partitions.nameOf(partition);
      long beginning = beginnings.getOrDefault(partition, 0L);
      if (offset >= beginning) {
        throw new Refusal(
            ("table \"%s\" has read %s up to offset %d, and the partition now ends before that. The topic was created again, or lost records."
                    + " Give the table another name in the pipeline file, and it is filled from the topic.")
                .formatted(table, name, offset));
      }
      String gap = "%s offsets %d to %d".formatted(name, offset, beginning - 1);
      if (beginning > accepted.getOrDefault(name, 0L)) {
        lost.add(gap);
      } else {
        LOG.warn("Table {} goes on without {}, as was accepted.", table, gap);
      }
    });
    if (!lost.isEmpty()) {
      throw new Refusal(
          ("table \"%s\": Kafka deleted records before they were read: %s. They cannot be brought back. To go on without them,"
                  + " run `millrace resync PIPELINE %s --accept-gap` and start the job again. A longer retention prevents this.")
              .formatted(table, String.join(", ", lost), table));
    }
    return beginnings;
  }
}
