package io.millrace.sandbox.kafka;

import io.millrace.sandbox.job.Altering;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** Gives each test tables of addresses, and one address that is to be erased. */
abstract class AlterJobs extends StreamJobs {
  private static final String COLUMNS =
      "columns: {id: Int32, day: Int32, email: {type: String, codec: NONE}}, partition-by: day";
  static final String EVERY = "  every: {kafka: TOPIC, " + COLUMNS + "}\n";
  static final String FIRST = "  first: {kafka: TOPIC, mode: dedup, key: id, " + COLUMNS + "}\n";
  static final String LAST = "  last: {kafka: TOPIC, mode: upsert, key: id, " + COLUMNS + "}\n";

  final String secret = Altering.secret();
  Altering altering;

  void tables(String yaml) throws Exception {
    define("tables:\n" + yaml);
    altering = new Altering(pipeline);
  }

  @AfterEach
  void closeAltering() throws SQLException {
    altering.close();
  }

  /** Each is an id, a day and an address. */
  void produce(String... rows) {
    send(
        0,
        Stream.of(rows)
            .map(row -> "{'id': %s, 'day': %s, 'email': '%s'}".formatted((Object[]) row.split(" ")))
            .toArray(String[]::new));
  }

  void store(String... rows) throws Exception {
    produce(rows);
    pipeline.awaitCaughtUp();
  }

  List<String> rows(String table) {
    return select("id, day, email from " + table + " order by all");
  }

  String isSecret() {
    return " WHERE email = '" + secret + "'";
  }
}
