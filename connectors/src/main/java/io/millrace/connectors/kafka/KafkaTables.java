package io.millrace.connectors.kafka;

import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.kafka.source.TableSource;
import io.millrace.connectors.row.Element;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** Adds Kafka tables to a Flink job. */
public final class KafkaTables {
  private KafkaTables() {}

  /**
   * Reads one table, with a source of its own. The stream has the table's rows and marks, and those
   * of the dead-letter table. A table with a ttl also has clocks, which are not for the sink.
   *
   * @param acceptedGaps by partition name, the offset at which to go on if older ones are deleted
   * @param wrap may put something around the source, such as a pause
   */
  public static DataStream<Element> read(
      StreamExecutionEnvironment env,
      KafkaServer server,
      String pipeline,
      KafkaFeed feed,
      Map<String, Long> acceptedGaps,
      UnaryOperator<Source<Element, ?, ?>> wrap) {
    Source<Element, ?, ?> source =
        wrap.apply(new TableSource(server, pipeline, feed, acceptedGaps));
    return env.fromSource(
            source, WatermarkStrategy.noWatermarks(), "Kafka: " + feed.name(), Element.TYPE)
        .uid(uidOf(feed.name()));
  }

  /** The operator id under which a savepoint holds a table's offsets. */
  public static String uidOf(String table) {
    return "kafka-source-" + table;
  }
}
