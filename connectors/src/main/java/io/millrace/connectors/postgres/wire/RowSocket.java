package io.millrace.connectors.postgres.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.PGStream;
import org.postgresql.core.QueryExecutorBase;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * Runs one statement at a time on the socket of an idle JDBC connection, and shows its rows in
 * place. The driver still connects, authenticates and encrypts.
 *
 * <p>The driver's own interfaces allocate and lock for every row, move a slot forward unasked, and
 * over TLS notice a message up to a second late.
 */
public final class RowSocket {
  private static final int BUFFER = 256 * 1024;
  private static final int HEADER = 5;

  private final Socket socket;
  private final InputStream in;
  private final boolean tellsUnread;
  private final ByteArrayOutputStream outgoing = new ByteArrayOutputStream();
  private byte[] buffer = new byte[BUFFER];
  private int next;
  private int filled;
  private int body;
  private boolean done;

  private interface Body {
    void write(DataOutputStream out) throws IOException;
  }

  public RowSocket(Connection connection) throws SQLException, IOException {
    try {
      Field stream = QueryExecutorBase.class.getDeclaredField("pgStream");
      stream.setAccessible(true);
      Object executor = connection.unwrap(BaseConnection.class).getQueryExecutor();
      socket = ((PGStream) stream.get(executor)).getSocket();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This is not the PostgreSQL driver that Millrace was built with", e);
    }
    in = socket.getInputStream();
    tellsUnread = socket.supportedOptions().contains(BufferedSockets.UNREAD);
  }

  /** Makes {@link #fill} give up after this long. */
  public void setPatience(Duration patience) throws IOException {
    socket.setSoTimeout((int) patience.toMillis());
  }

  /** Starts a COPY, or replication. */
  public void start(String sql) throws IOException {
    done = false;
    add('Q', out -> out.write((sql + '\0').getBytes(UTF_8)));
    send();
  }

  /** Starts a query whose parameters and answer are binary. */
  public void start(String sql, int[] typeOids, List<byte[]> parameters) throws IOException {
    done = false;
    add(
        'P',
        out -> {
          out.write(('\0' + sql + '\0').getBytes(UTF_8));
          out.writeShort(parameters.size());
          for (int i = 0; i < parameters.size(); i++) {
            out.writeInt(typeOids[i % typeOids.length]);
          }
        });
    int allBinary = 0x0001_0001;
    add(
        'B',
        out -> {
          out.writeShort(0); // The names of the portal and of the statement, both empty.
          out.writeInt(allBinary);
          out.writeShort(parameters.size());
          for (byte[] parameter : parameters) {
            out.writeInt(parameter.length);
            out.write(parameter);
          }
          out.writeInt(allBinary);
        });
    add('E', out -> out.write(new byte[5]));
    add('S', out -> {});
    send();
  }

  /** Tells a replication stream how far it was received, and how far the slot may advance. */
  public void acknowledge(long received, long checkpointed, boolean replyWanted)
      throws IOException {
    add(
        'd',
        out -> {
          out.writeByte('r');
          out.writeLong(received);
          out.writeLong(checkpointed);
          out.writeLong(checkpointed);
          out.writeLong(Duration.between(Epoch.START, Instant.now()).toMillis() * 1000);
          out.writeBoolean(replyWanted);
        });
    send();
  }

  private void add(char type, Body content) throws IOException {
    ByteArrayOutputStream message = new ByteArrayOutputStream();
    content.write(new DataOutputStream(message));
    outgoing.write(ByteBuffer.allocate(HEADER).put((byte) type).putInt(message.size() + 4).array());
    message.writeTo(outgoing);
  }

  private void send() throws IOException {
    outgoing.writeTo(socket.getOutputStream());
    outgoing.reset();
  }

  /** Moves to the next message with data, waiting for it, or returns false at the end. */
  public boolean next() throws IOException, SQLException {
    while (!nextReceived()) {
      if (done) {
        return false;
      }
      fill();
    }
    return true;
  }

  /** Moves to the next message with data, if all of it has been received. */
  public boolean nextReceived() throws SQLException {
    while (filled - next >= HEADER && filled - next >= lengthOfNext()) {
      byte type = buffer[next];
      body = next + HEADER;
      next += lengthOfNext();
      if (type == 'd' || type == 'D') {
        return true;
      } else if (type == 'E') {
        throw new PSQLException(
            new ServerErrorMessage(new String(buffer, body, next - body, UTF_8)));
      } else if (type == 'Z') {
        done = true;
      }
    }
    return false;
  }

  private int lengthOfNext() {
    return 1 + BigEndian.getInt(buffer, next + 1);
  }

  /**
   * Reads what has come, and returns the number of bytes. The current message is gone afterwards.
   */
  public int fill() throws IOException {
    int kept = filled - next;
    int capacity = kept < HEADER ? BUFFER : Math.max(BUFFER, lengthOfNext());
    byte[] target = capacity == buffer.length ? buffer : new byte[capacity];
    if (next > 0 || capacity != buffer.length) {
      System.arraycopy(buffer, next, target, 0, kept);
    }
    buffer = target;
    next = 0;
    filled = kept;
    try {
      do {
        int count = in.read(buffer, filled, capacity - filled);
        if (count < 0 && filled == kept) {
          throw new EOFException("PostgreSQL closed the connection");
        } else if (count < 0) {
          break;
        }
        filled += count;
      } while (filled < capacity && tellsUnread && !isDrained());
    } catch (SocketTimeoutException e) {
      // The rest comes at a later call.
    }
    return filled - kept;
  }

  /** Whether all that has come was read. A socket that cannot tell never says so. */
  public boolean isDrained() throws IOException {
    return tellsUnread && socket.getOption(BufferedSockets.UNREAD) == 0 && in.available() == 0;
  }

  public boolean isDone() {
    return done;
  }

  public byte[] buffer() {
    return buffer;
  }

  /** Where the current message's data begins. */
  public int body() {
    return body;
  }
}
