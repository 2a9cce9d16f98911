import io.millrace.connectors.clickhouse.ClickHouseSink;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.kafka.KafkaTables;
import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.feed.Start;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.postgres.PostgresSource;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.catalog.TableName;
import io.millrace.connectors.postgres.feed.Feed;
import io.millrace.connectors.postgres.feed.Selection;
import io.millrace.connectors.row.ColumnSetting;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Epochs;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.Secret;
import io.millrace.connectors.row.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Collector;

/**
 * Mirrors PostgreSQL's table {@code orders} to ClickHouse, and prints its rows and those of the
 * topic {@code refunds}. The servers come from the variables that {@code millrace sandbox} writes.
 */
public final class OrdersJob {
  private static final String NAME = "orders_job";

  public static void main(String[] arguments) throws Exception {
    var postgres =
        new PostgresServer(
            System.getenv("POSTGRES_URL"),
            System.getenv("PGUSER"),
            Secret.template("${PGPASSWORD}"));
    var kafka = KafkaServer.at(System.getenv("KAFKA_BOOTSTRAP_SERVERS"));
    var clickhouse =
        new ClickHouseServer(System.getenv("CLICKHOUSE_URL"), NAME, "default", Secret.EMPTY, null);
    Epochs epochs;
    try (ClickHouse connection = clickhouse.connect()) {
      epochs = Ledger.read(connection).epochs(NAME);
    }
    var env = StreamExecutionEnvironment.getExecutionEnvironment().enableCheckpointing(1000);
    var sink = new ClickHouseSink(clickhouse, NAME, epochs);

    var tables = Selection.of(List.of(Feed.mirror("orders", TableName.parse("public.orders"))));
    var source = sink.pausable(new PostgresSource(postgres, NAME, tables, epochs));
    DataStream<Element> orders =
        env.fromSource(source, WatermarkStrategy.noWatermarks(), "Orders", Element.TYPE)
            .uid("orders");
    // Dead letters have no versions yet, so they are only printed.
    sink.commit(
        sink.write(orders.filter(each -> !each.tableName().equals(DeadLetters.NAME)), "writer"),
        null);

    var columns = List.of(ColumnSetting.renamed("order_id", "Int64", "order.id"));
    var topic =
        new KafkaFeed(
            "refunds",
            List.of("refunds"),
            Format.JSON,
            Start.EARLIEST,
            columns,
            null,
            List.of(),
            Layout.of(Mode.APPEND));
    DataStream<Element> refunds = KafkaTables.read(env, kafka, NAME, topic, Map.of(), same -> same);

    orders.union(refunds).flatMap(OrdersJob::describe, Types.STRING).print();
    env.execute(NAME);
  }

  /** A tombstone may end after its key. */
  private static void describe(Element element, Collector<String> out) {
    if (element instanceof Rows rows) {
      Table table = rows.table();
      for (int row = 0; row < rows.size(); row = rows.end(row)) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (int column = 0, at = rows.values(row); at < rows.end(row); column++) {
          values.put(
              table.rowColumns().get(column).name(), table.type(column).read(rows.data(), at));
          at = table.type(column).skip(rows.data(), at);
        }
        out.collect(table.name() + (rows.isTombstone(row) ? " deleted " : " ") + values);
      }
    }
  }
}
