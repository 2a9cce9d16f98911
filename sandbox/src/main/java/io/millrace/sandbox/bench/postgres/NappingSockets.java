package io.millrace.sandbox.bench.postgres;

import io.millrace.connectors.postgres.wire.UnconnectedSockets;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Sockets that nap when they are drained. PostgreSQL makes a system call for each message of the
 * WAL, and sends twice as fast when no reader has to be woken for each.
 */
public final class NappingSockets extends UnconnectedSockets {
  private static final Duration NAP = Duration.ofMillis(20);

  @Override
  public Socket createSocket() {
    return new Socket() {
      @Override
      public InputStream getInputStream() throws IOException {
        return new FilterInputStream(super.getInputStream()) {
          @Override
          public int read(byte[] buffer, int offset, int length) throws IOException {
            if (available() == 0) {
              LockSupport.parkNanos(NAP.toNanos());
            }
            return in.read(buffer, offset, length);
          }
        };
      }
    };
  }
}
