package io.millrace.connectors.postgres.feed;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.PostgresSql;
import io.millrace.connectors.postgres.catalog.Selected;
import io.millrace.connectors.postgres.catalog.Slot;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.connectors.postgres.catalog.TableName;
import io.millrace.connectors.postgres.wire.BigEndian;
import io.millrace.connectors.postgres.wire.RowSocket;
import io.millrace.connectors.postgres.wire.Tuple;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads rows from tables, each time in a transaction that first proves the table's shape. */
public final class TableReader {
  /** A statement takes at most 65,535 parameters, and a key has at most 32 columns. */
  private static final int KEYS_PER_READ = 1000;

  private static final int COPY_HEADER = 19;
  private static final Duration VISIBILITY_POLL = Duration.ofMillis(10);

  private final Postgres postgres;
  private final RowSocket socket;
  private final String pipeline;
  private final Tuple tuple = new Tuple();

  public TableReader(Postgres postgres, String pipeline) throws SQLException, IOException {
    this.postgres = postgres;
    this.socket = new RowSocket(postgres.connection());
    this.pipeline = pipeline;
  }

  /** Begins a transaction, and describes the table as it will stay until {@link #end}. */
  public @Nullable SourceTable begin(TableName table) throws SQLException {
    return postgres.beginReading(table, Slot.nameFor(pipeline));
  }

  public long endOfWal() throws SQLException {
    return postgres.endOfWal();
  }

  public void end() throws SQLException {
    postgres.endReading();
  }

  /**
   * Copies the rows in a range of blocks, and gives each this version. The pace runs after each.
   */
  public void copy(
      Plan plan,
      long firstBlock,
      long endBlock,
      long version,
      Runnable pace,
      Encoders.Receiver receiver)
      throws IOException, SQLException, InterruptedException {
    List<Selected> columns = Projection.select(plan.projections());
    Encoders encoders =
        new Encoders(
            pipeline, plan, new Encoders.Positions(columns::indexOf, columns::indexOf), version);
    socket.start(PostgresSql.copy(plan.source(), columns, firstBlock, endBlock));
    for (int header = COPY_HEADER; socket.next(); header = 0) {
      int at = socket.body() + header;
      if (BigEndian.getShort(socket.buffer(), at) >= 0) {
        tuple.readRow(socket.buffer(), at);
        encoders.insert(tuple);
        pace.run();
        encoders.passOnFull(receiver);
      }
    }
    encoders.passOnAll(receiver);
  }

  /**
   * Reads the rows with these keys as they are now: an update for each, or a delete if it is gone.
   *
   * @param keys the values of each key, in binary, one key after the other
   */
  public void readByKey(Plan plan, List<byte[]> keys, Encoders.Receiver receiver)
      throws IOException, SQLException, InterruptedException {
    SourceTable source = plan.source();
    List<Selected> key = Projection.selectKeys(plan.projections());
    List<Selected> columns = Projection.select(plan.projections());
    int found = key.size();
    Encoders encoders =
        new Encoders(
            pipeline,
            plan,
            new Encoders.Positions(each -> found + 1 + columns.indexOf(each), key::indexOf),
            0);
    int[] types =
        source.key().stream()
            .mapToInt(name -> requireNonNull(source.column(name)).typeOid())
            .toArray();
    for (List<byte[]> some : Lists.partition(keys, KEYS_PER_READ * types.length)) {
      socket.start(
          PostgresSql.readByKey(source, key, columns, some.size() / types.length), types, some);
      while (socket.next()) {
        tuple.readRow(socket.buffer(), socket.body());
        if (tuple.isNull(found)) {
          encoders.delete(tuple);
        } else {
          encoders.update(tuple, tuple);
        }
        encoders.passOnFull(receiver);
      }
    }
    encoders.passOnAll(receiver);
  }

  /** With a synchronous standby, a commit reaches the slot before other connections see it. */
  public void awaitVisible(Collection<Integer> transactions)
      throws SQLException, InterruptedException {
    while (!transactions.stream().allMatch(postgres.snapshot()::sees)) {
      Thread.sleep(VISIBILITY_POLL.toMillis());
    }
  }
}
