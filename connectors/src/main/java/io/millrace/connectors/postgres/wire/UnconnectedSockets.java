package io.millrace.connectors.postgres.wire;

import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;

/** A factory for PostgreSQL's driver, which asks only for sockets that are not connected yet. */
public abstract class UnconnectedSockets extends SocketFactory {
  @Override
  public abstract Socket createSocket();

  @Override
  public final Socket createSocket(String host, int port) {
    throw unconnectedOnly();
  }

  @Override
  public final Socket createSocket(String host, int port, InetAddress local, int localPort) {
    throw unconnectedOnly();
  }

  @Override
  public final Socket createSocket(InetAddress host, int port) {
    throw unconnectedOnly();
  }

  @Override
  public final Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
    throw unconnectedOnly();
  }

  private static UnsupportedOperationException unconnectedOnly() {
    return new UnsupportedOperationException("The PostgreSQL driver connects its sockets itself");
  }
}
