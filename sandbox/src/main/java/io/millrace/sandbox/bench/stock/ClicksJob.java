package io.millrace.sandbox.bench.stock;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.millrace.sandbox.bench.stock.Records.Click;
import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** JSON clicks from {@code KafkaSource}, read by Jackson. */
final class ClicksJob {
  private ClicksJob() {}

  static void addTo(
      StreamExecutionEnvironment flink,
      Map<String, String> env,
      UnaryOperator<DataStream<Click>> rule) {
    KafkaSource<Click> source =
        KafkaSource.<Click>builder()
            .setBootstrapServers(env.get("KAFKA_BOOTSTRAP_SERVERS"))
            .setTopics(env.get("KAFKA_TOPIC"))
            .setGroupId(env.get(StockLauncher.NAME))
            .setProperty("max.poll.records", "10000")
            .setProperty("max.partition.fetch.bytes", "4194304")
            .setProperty("receive.buffer.bytes", "-1")
            .setValueOnlyDeserializer(new Json())
            .build();
    rule.apply(flink.fromSource(source, WatermarkStrategy.noWatermarks(), "kafka"))
        .sinkTo(JdbcInserts.sink(env, "clicks", 6, ClicksJob::bind));
  }

  private static void bind(PreparedStatement insert, Click click) throws SQLException {
    insert.setObject(1, UUID.fromString(click.uuid()));
    insert.setLong(2, click.userId());
    insert.setString(3, click.page());
    insert.setInt(4, click.count());
    insert.setInt(5, click.revision());
    insert.setObject(6, Instant.parse(click.clickedAt()));
  }

  private static final class Json extends AbstractDeserializationSchema<Click> {
    private static final long serialVersionUID = 1L;
    private static final ObjectReader READER = new ObjectMapper().readerFor(Click.class);

    @Override
    public Click deserialize(byte[] value) throws IOException {
      return READER.readValue(value);
    }
  }
}
