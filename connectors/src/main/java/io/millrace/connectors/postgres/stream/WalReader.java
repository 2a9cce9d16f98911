package io.millrace.connectors.postgres.stream;

import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.postgres.catalog.PostgresSql;
import io.millrace.connectors.postgres.catalog.Slot;
import io.millrace.connectors.postgres.feed.Selection;
import io.millrace.connectors.postgres.feed.Shape;
import io.millrace.connectors.postgres.feed.TableReader;
import io.millrace.connectors.postgres.wire.BigEndian;
import io.millrace.connectors.postgres.wire.RowSocket;
import java.io.EOFException;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Holds the replication connection: opens the slot, paces the reads, and answers the server.
 *
 * <p>The slot advances only to a position that {@link #confirm} was given.
 */
public final class WalReader {

  /**
   * The server makes a system call for every message, which costs it four times as much when that
   * also has to deliver it. A nap after each drain lets TCP gather messages, and more than doubles
   * the rate. One of 5 ms is too short for that.
   */
  private static final Duration NAP = Duration.ofMillis(20);

  private static final Duration PATIENCE = Duration.ofMillis(50);
  private static final Duration ANSWER_EVERY = Duration.ofSeconds(1);
  private static final Duration COMPARE_EVERY = Duration.ofSeconds(10);
  private static final Duration LONGEST_SILENCE = Duration.ofMinutes(5);
  private static final int DATA_HEADER = 25;

  private final PostgresServer server;
  private final String pipeline;
  private final Selection selection;
  private final Queue<String> toLoad = new ConcurrentLinkedQueue<>();
  private final Queue<Long> endedLoads = new ConcurrentLinkedQueue<>();
  private final AtomicLong confirmed = new AtomicLong();
  private long received;
  private long answered;
  private long answeredAt;

  /**
   * Where to go on from.
   *
   * @param shapes the last shape that each table had
   * @param current the tables that took every change up to the position
   * @param loading those of them whose loads had not ended
   */
  public record Restored(
      WalPosition position,
      Lineage lineage,
      Map<String, Shape> shapes,
      Set<String> current,
      Set<String> loading) {}

  /** Takes an event if there is room within a moment. */
  public interface Outlet {
    boolean offer(StreamEvent event) throws InterruptedException;
  }

  public WalReader(PostgresServer server, String pipeline, Selection selection) {
    this.server = server;
    this.pipeline = pipeline;
    this.selection = selection;
  }

  /** Lets the slot advance to a position that is in a completed checkpoint. */
  public void confirm(long position) {
    confirmed.accumulateAndGet(position, Math::max);
  }

  /** Asks for a new load of these tables. */
  public void load(Collection<String> tables) {
    toLoad.addAll(tables);
  }

  /** The loads with these floors have all their chunks in a completed checkpoint. */
  public void ended(Collection<Long> floors) {
    endedLoads.addAll(floors);
  }

  /**
   * Reads until it is interrupted or fails.
   *
   * @param opened is told of each connection, so that it can cut it
   */
  public void run(Restored restored, Outlet outlet, Consumer<Connection> opened)
      throws IOException, SQLException, InterruptedException {
    try (Postgres postgres = server.connect();
        Connection replication = server.connectForReplication()) {
      opened.accept(postgres.connection());
      opened.accept(replication);
      String slot = Slot.nameFor(pipeline);
      Plans plans = new Plans(postgres, pipeline, selection, restored);
      plans.compareAll();
      Resumption resumption = Resumption.of(postgres, replication, slot, restored);
      if (resumption.lineage().timeline() != restored.lineage().timeline()) {
        plans.makeStale(resumption.intact() ? restored.loading() : restored.current());
      }
      WalPosition start = resumption.start();
      RowSocket socket = new RowSocket(replication);
      socket.setPatience(PATIENCE);
      socket.start(PostgresSql.startReplication(slot, start.lsn()));
      StreamEvent.Receiver receiver =
          event -> {
            while (!outlet.offer(event)) {
              answerIfDue(socket);
            }
          };
      plans.compareAll();
      plans.announce(receiver);
      receiver.accept(new StreamEvent.Connected(resumption.lineage()));
      // A checkpoint can fall between a request and its answer, so every start answers.
      receiver.accept(new StreamEvent.Asked());
      read(
          socket,
          new PgOutput(pipeline, start, plans, new TableReader(postgres, pipeline), receiver));
    }
  }

  private void read(RowSocket socket, PgOutput output)
      throws IOException, SQLException, InterruptedException {
    long heardAt = System.nanoTime();
    long comparedAt = heardAt;
    while (!socket.isDone()) {
      if (socket.fill() > 0) {
        drain(socket, output);
        heardAt = System.nanoTime();
      } else if (hasPassed(LONGEST_SILENCE, heardAt)) {
        throw new IOException(
            "PostgreSQL has not answered for " + LONGEST_SILENCE.toMinutes() + " minutes");
      }
      output.flush();
      if (!toLoad.isEmpty()) {
        output.load(Stream.generate(toLoad::poll).takeWhile(Objects::nonNull).toList());
      }
      if (!endedLoads.isEmpty()) {
        output.noteReads(
            Stream.generate(endedLoads::poll)
                .takeWhile(Objects::nonNull)
                .collect(Collectors.toSet()));
      }
      if (hasPassed(COMPARE_EVERY, comparedAt)) {
        output.compareCatalog();
        socket.acknowledge(received, answered, true);
        comparedAt = System.nanoTime();
      }
      answerIfDue(socket);
      if (socket.isDrained()) {
        Thread.sleep(NAP.toMillis());
      }
    }
    throw new EOFException("PostgreSQL ended the replication stream");
  }

  private void drain(RowSocket socket, PgOutput output)
      throws IOException, SQLException, InterruptedException {
    while (socket.nextReceived()) {
      byte[] message = socket.buffer();
      int at = socket.body();
      if (message[at] == 'w') {
        output.accept(message, at + DATA_HEADER);
      } else {
        received = BigEndian.getLong(message, at + 1);
        output.idleAt(received);
      }
    }
  }

  private void answerIfDue(RowSocket socket) throws IOException {
    if (confirmed.get() > answered || hasPassed(ANSWER_EVERY, answeredAt)) {
      answered = confirmed.get();
      received = Math.max(received, answered);
      socket.acknowledge(received, answered, false);
      answeredAt = System.nanoTime();
    }
  }

  private static boolean hasPassed(Duration time, long since) {
    return System.nanoTime() - since > time.toNanos();
  }
}
