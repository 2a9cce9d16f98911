package io.millrace.job.verify;

import static java.util.Objects.requireNonNull;

import com.google.common.reflect.Reflection;
import java.io.Serializable;
import java.lang.reflect.InvocationTargetException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.java.tuple.Tuple6;
import org.apache.flink.connector.jdbc.core.datastream.source.JdbcSource;
import org.apache.flink.connector.jdbc.core.datastream.source.enumerator.splitter.SplitterEnumerator;
import org.apache.flink.connector.jdbc.core.datastream.source.split.CheckpointedOffset;
import org.apache.flink.connector.jdbc.core.datastream.source.split.JdbcSourceSplit;
import org.apache.flink.connector.jdbc.datasource.connections.JdbcConnectionProvider;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.IOUtils;
import org.apache.flink.util.function.FunctionWithException;
import org.apache.flink.util.function.SupplierWithException;
import org.jspecify.annotations.Nullable;

/** Some queries for one server, and how to read their rows. */
record Queries(
    String server,
    SupplierWithException<Connection, SQLException> connect,
    List<String> texts,
    FunctionWithException<ResultSet, Reading, SQLException> read) {

  private static final int ROWS_IN_A_FETCH = 1000;

  /** A flink-connector-jdbc source with a split for each query. */
  static DataStream<Tuple6<Integer, Boolean, String, byte[], Long, List<String>>> stream(
      StreamExecutionEnvironment env, Handle<Queries> queries) {
    var builder =
        JdbcSource.<Tuple6<Integer, Boolean, String, byte[], Long, List<String>>>builder()
            .setConnectionProvider(new Connections(queries))
            .setSplitter(new Splits(queries))
            .setResultExtractor(row -> queries.get().read().apply(row).toTuple())
            .setTypeInformation(Reading.TYPE)
            .setResultSetFetchSize(ROWS_IN_A_FETCH)
            // Otherwise PostgreSQL's driver holds a whole answer in memory.
            .setAutoCommit(!queries.get().server().equals(Servers.POSTGRES));
    return env.fromSource(
        builder.build(), WatermarkStrategy.noWatermarks(), queries.get().server());
  }

  private static final class Connections implements JdbcConnectionProvider {
    private static final long serialVersionUID = 1L;

    private final Handle<Queries> queries;
    private transient @Nullable Connection connection;
    private transient @Nullable Thread fetcher;

    Connections(Handle<Queries> queries) {
      this.queries = queries;
    }

    @Override
    public @Nullable Connection getConnection() {
      return connection;
    }

    /** A failure is reported at once, with no second try on a new connection. */
    @Override
    public boolean isConnectionValid() {
      return true;
    }

    /**
     * Called before each query. A fetcher that has run out of splits closes its connection while
     * the next one starts, so each gets its own. The commit frees a table for migrations.
     */
    @Override
    public Connection getOrEstablishConnection() throws SQLException {
      if (connection == null || !Thread.currentThread().equals(fetcher) || connection.isClosed()) {
        fetcher = Thread.currentThread();
        connection = byNumber(queries.get().connect().get());
      } else if (!connection.getAutoCommit()) {
        connection.commit();
      }
      return connection;
    }

    /** A split cannot carry a text of more than 64 KB, so it carries the number of its query. */
    private Connection byNumber(Connection real) {
      return Reflection.newProxy(
          Connection.class,
          (proxy, method, arguments) -> {
            if (method.getName().equals("prepareStatement")) {
              arguments[0] = queries.get().texts().get(Integer.parseInt((String) arguments[0]));
            }
            try {
              return method.invoke(real, arguments);
            } catch (InvocationTargetException e) {
              throw requireNonNull(e.getCause());
            }
          });
    }

    @Override
    public void closeConnection() {
      IOUtils.closeQuietly(connection);
      connection = null;
    }

    @Override
    public Connection reestablishConnection() throws SQLException {
      closeConnection();
      return getOrEstablishConnection();
    }
  }

  private static final class Splits implements SplitterEnumerator {
    private static final long serialVersionUID = 1L;

    private final Handle<Queries> queries;
    private final AtomicBoolean given = new AtomicBoolean();

    Splits(Handle<Queries> queries) {
      this.queries = queries;
    }

    @Override
    public List<JdbcSourceSplit> enumerateSplits() {
      return IntStream.range(0, given.getAndSet(true) ? 0 : queries.get().texts().size())
          .mapToObj(Integer::toString)
          .map(number -> new JdbcSourceSplit(number, number, null, new CheckpointedOffset()))
          .toList();
    }

    @Override
    public boolean isAllSplitsFinished() {
      return given.get();
    }

    @Override
    public Boundedness getBoundedness() {
      return Boundedness.BOUNDED;
    }

    @Override
    public List<String> lineageQueries() {
      return List.of();
    }

    @Override
    public Serializable serializableState() {
      return given.get();
    }

    @Override
    public SplitterEnumerator restoreState(Serializable state) {
      given.set((Boolean) state);
      return this;
    }

    @Override
    public void start(JdbcConnectionProvider connections) {}

    @Override
    public void close() {}
  }
}
