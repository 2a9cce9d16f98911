package io.millrace.sandbox.soak;

import io.millrace.sandbox.servers.Loopback;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.flink.util.IOUtils;

/** Carries TCP connections from a loopback port to another, until it is told to cut them. */
public final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket();
  private final Set<Socket> open = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile int target;

  public Relay(int target) throws IOException {
    this.target = target;
    listener.bind(Loopback.address(Loopback.freePort()));
    threads.execute(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** New connections go to this port, as after a failover. */
  public void leadTo(int port) {
    target = port;
  }

  public void cut() {
    open.forEach(this::drop);
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        open.add(client);
        threads.execute(() -> connect(client));
      }
    } catch (IOException closed) {
      cut();
    }
  }

  private void connect(Socket client) {
    try {
      Socket server = new Socket(Loopback.address(target).getAddress(), target);
      open.add(server);
      threads.execute(() -> pump(server, client));
      pump(client, server);
    } catch (IOException away) {
      drop(client);
    }
  }

  private void pump(Socket from, Socket to) {
    try {
      to.setTcpNoDelay(true);
      from.getInputStream().transferTo(to.getOutputStream());
    } catch (IOException cut) {
      drop(from);
    }
    drop(to);
  }

  private void drop(Socket socket) {
    open.remove(socket);
    IOUtils.closeQuietly(socket);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdown();
  }
}
