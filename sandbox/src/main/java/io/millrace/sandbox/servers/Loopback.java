package io.millrace.sandbox.servers;

import com.google.common.net.InetAddresses;
import io.millrace.connectors.row.Refusal;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** The address that every server binds to, and free ports on it. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";

  // Below the kernel's ephemeral range, so that no client takes a port while its server is down.
  private static final int FIRST_PORT = 12_000;
  private static final int LAST_PORT = 32_000;
  private static final int ATTEMPTS = 1_000;
  private static final Set<Integer> GIVEN = ConcurrentHashMap.newKeySet();

  private Loopback() {}

  /** A port that nothing listens on, and that this JVM has not been given before. */
  public static int freePort() {
    return ThreadLocalRandom.current()
        .ints(ATTEMPTS, FIRST_PORT, LAST_PORT)
        .filter(port -> GIVEN.add(port) && isFree(port))
        .findFirst()
        .orElseThrow(() ->
            new Refusal(
                "Found no free port from %d to %d on %s. Check that the loopback interface is up."
                    .formatted(FIRST_PORT, LAST_PORT, HOST)));
  }

  public static InetSocketAddress address(int port) {
    return new InetSocketAddress(InetAddresses.forString(HOST), port);
  }

  private static boolean isFree(int port) {
    try (var socket = new ServerSocket()) {
      socket.bind(address(port));
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
