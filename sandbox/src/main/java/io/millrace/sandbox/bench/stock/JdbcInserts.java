package io.millrace.sandbox.bench.stock;

import java.util.Map;
import org.apache.flink.connector.jdbc.JdbcConnectionOptions.JdbcConnectionOptionsBuilder;
import org.apache.flink.connector.jdbc.JdbcExecutionOptions;
import org.apache.flink.connector.jdbc.JdbcStatementBuilder;
import org.apache.flink.connector.jdbc.core.datastream.sink.JdbcSink;

/** The sink of every stock job: flink-connector-jdbc on clickhouse-jdbc. */
final class JdbcInserts {
  private JdbcInserts() {}

  static <T> JdbcSink<T> sink(
      Map<String, String> env, String table, int columns, JdbcStatementBuilder<T> bind) {
    // The driver's binary writer takes values in the table's order, whatever the statement names.
    String insert = "insert into " + table + " values (?" + ", ?".repeat(columns - 1) + ")";
    return JdbcSink.<T>builder()
        .withQueryStatement(insert, bind)
        .withExecutionOptions(
            JdbcExecutionOptions.builder()
                .withBatchSize(100_000)
                .withBatchIntervalMs(1_000)
                .build())
        .buildAtLeastOnce(
            new JdbcConnectionOptionsBuilder()
                .withUrl(env.get(StockLauncher.JDBC_URL))
                .withDriverName("com.clickhouse.jdbc.Driver")
                .withUsername("default")
                .withPassword("")
                .withProperty("beta.row_binary_for_simple_insert", "true")
                .withProperty("clickhouse_setting_async_insert", "0")
                .build());
  }
}
