package io.millrace.connectors.postgres.wire;

import com.google.common.collect.Sets;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketOption;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Sockets for the replication connection. Over TLS each message is a record of its own, which the
 * JDK reads with two system calls, and it does not tell whether more has come. These sockets lie
 * under TLS, read ahead, and tell that through an option, which TLS passes down.
 */
public final class BufferedSockets extends UnconnectedSockets {
  /** How many bytes can be read without waiting. */
  static final SocketOption<Integer> UNREAD = new Unread("UNREAD", Integer.class);

  private static final int BUFFER = 64 * 1024;

  private record Unread(String name, Class<Integer> type) implements SocketOption<Integer> {}

  private static final class Ahead extends BufferedInputStream {
    Ahead(InputStream in) {
      super(in, BUFFER);
    }

    /** It asks the system only once its own bytes are used up. */
    @Override
    public synchronized int available() throws IOException {
      return count > pos ? count - pos : super.available();
    }
  }

  private static final class Buffered extends Socket {
    private @Nullable InputStream ahead;

    @Override
    public synchronized InputStream getInputStream() throws IOException {
      if (ahead == null) {
        ahead = new Ahead(super.getInputStream());
      }
      return ahead;
    }

    @Override
    public Set<SocketOption<?>> supportedOptions() {
      return Sets.union(super.supportedOptions(), Set.of(UNREAD));
    }

    @Override
    public <T> T getOption(SocketOption<T> option) throws IOException {
      return option.equals(UNREAD)
          ? option.type().cast(getInputStream().available())
          : super.getOption(option);
    }
  }

  @Override
  public Socket createSocket() {
    return new Buffered();
  }
}
