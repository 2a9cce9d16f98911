package io.millrace.connectors.postgres.load;

import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Measures the tables of new loads, once that is safe: a transaction that was open when a load
 * began may have changes that neither the stream nor an earlier read would see.
 */
public final class Surveyor {
  private static final Logger LOG = LoggerFactory.getLogger(Surveyor.class);
  private static final Duration POLL = Duration.ofMillis(20);
  private static final int POLLS_PER_NOTICE = 500;

  private Surveyor() {}

  /** Blocks until every transaction that is open now has ended. Returns sizes by floor. */
  public static Map<Long, Postgres.Blocks> measure(PostgresServer server, List<Load> loads)
      throws SQLException, InterruptedException {
    try (Postgres postgres = server.connect()) {
      long fresh = postgres.newTransactionId();
      for (long polls = 1; postgres.snapshot().oldestOpen() <= fresh; polls++) {
        if (polls % POLLS_PER_NOTICE == 0) {
          LOG.info(
              "Loading waits for an open transaction to end: {}",
              postgres
                  .oldestWriter()
                  .map(pid -> "that of PostgreSQL process " + pid)
                  .orElse("see pg_prepared_xacts"));
        }
        Thread.sleep(POLL.toMillis());
      }
      Map<Long, Postgres.Blocks> sizes = new HashMap<>();
      for (Load load : loads) {
        sizes.put(load.floor(), postgres.blocks(load.source()));
      }
      return sizes;
    }
  }
}
