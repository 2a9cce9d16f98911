package io.millrace.connectors.postgres;

import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.feed.Selection;
import io.millrace.connectors.postgres.feed.TableReader;
import io.millrace.connectors.postgres.load.Chunk;
import io.millrace.connectors.postgres.load.ChunkReader;
import io.millrace.connectors.postgres.stream.WalReader;
import io.millrace.connectors.row.Workers;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.cdc.connectors.base.source.meta.split.StreamSplit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One subtask's two reading threads: the stream's and the chunks'. They outlive Flink's fetcher,
 * which is closed whenever it has no split.
 */
final class Fetchers {
  private static final Logger LOG = LoggerFactory.getLogger(Fetchers.class);
  private static final int QUEUE = 16;
  private static final long MOMENT_MILLIS = 100;

  /** An idle connection is given back after this long. */
  private static final long CHUNK_IDLE_SECONDS = 5;

  private final PostgresServer server;
  private final String pipeline;
  private final Selection selection;
  private final int readers;
  private final WalReader wal;
  private final BlockingQueue<Fetched> fetched = new ArrayBlockingQueue<>(QUEUE, true);
  private final BlockingQueue<Chunk> chunks = new LinkedBlockingQueue<>();
  private final Queue<Connection> connections = new ConcurrentLinkedQueue<>();
  private final Workers workers;

  Fetchers(PostgresServer server, String pipeline, Selection selection, int readers) {
    this.server = server;
    this.pipeline = pipeline;
    this.selection = selection;
    this.readers = readers;
    this.wal = new WalReader(server, pipeline, selection);
    this.workers = new Workers("millrace-postgres", 2, "Reading PostgreSQL at " + server.address());
    workers.start(this::readChunks);
  }

  WalReader wal() {
    return wal;
  }

  void add(SourceSplitBase split) {
    if (split.isSnapshotSplit()) {
      chunks.add(Chunk.of(split.asSnapshotSplit()));
      return;
    }
    StreamOffset offset = StreamOffset.of(split.asStreamSplit().getStartingOffset());
    WalReader.Outlet outlet =
        event ->
            fetched.offer(
                new Fetched.Streamed(StreamSplit.STREAM_SPLIT_ID, event),
                MOMENT_MILLIS,
                TimeUnit.MILLISECONDS);
    workers.start(() -> wal.run(offset.restored(), outlet, connections::add));
  }

  private void readChunks() throws IOException, SQLException, InterruptedException {
    while (true) {
      Chunk chunk = chunks.take();
      try (Postgres postgres = server.connect()) {
        connections.add(postgres.connection());
        ChunkReader reader =
            new ChunkReader(new TableReader(postgres, pipeline), selection, readers);
        for (; chunk != null; chunk = chunks.poll(CHUNK_IDLE_SECONDS, TimeUnit.SECONDS)) {
          String id = chunk.id();
          boolean whole = reader.read(chunk, rows -> fetched.put(new Fetched.ChunkRows(id, rows)));
          fetched.put(
              new Fetched.ChunkEnd(id, whole ? Fetched.ChunkEnd.WHOLE : Fetched.ChunkEnd.SPOILED));
        }
        connections.remove(postgres.connection());
      }
    }
  }

  /** Waits a moment for something to be fetched. */
  @Nullable Fetched poll() throws IOException {
    workers.rethrow();
    try {
      Fetched next = fetched.poll(MOMENT_MILLIS, TimeUnit.MILLISECONDS);
      return next instanceof Fetched.WakeUp ? null : next;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return null;
    }
  }

  /** Ends a {@link #poll}. If the queue is full, none is waiting. */
  void wakeUp() {
    fetched.offer(new Fetched.WakeUp(""));
  }

  void close() throws InterruptedException {
    workers.interrupt();
    do {
      for (Connection connection : connections) {
        try {
          connection.abort(Runnable::run);
        } catch (SQLException e) {
          LOG.debug("A connection could not be cut", e);
        }
      }
    } while (!workers.awaitEnd(MOMENT_MILLIS));
  }
}
