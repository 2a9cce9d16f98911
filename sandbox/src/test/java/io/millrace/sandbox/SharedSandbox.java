package io.millrace.sandbox;

import io.millrace.sandbox.servers.ClickHouseServer;
import io.millrace.sandbox.servers.KafkaServer;
import io.millrace.sandbox.servers.PostgresServer;
import io.millrace.sandbox.servers.Sandbox;
import io.millrace.sandbox.servers.Server;
import io.millrace.sandbox.servers.TemporarySandbox;

/**
 * One set of servers for all the tests in a JVM. Each starts when it is asked for and is not
 * running. Tests keep apart by creating databases and topics of their own.
 */
public final class SharedSandbox {
  private static final Sandbox SANDBOX = new TemporarySandbox().sandbox();

  private SharedSandbox() {}

  /** All three, without starting any. */
  public static Sandbox sandbox() {
    return SANDBOX;
  }

  public static PostgresServer postgres() {
    return started(SANDBOX.postgres());
  }

  public static KafkaServer kafka() {
    return started(SANDBOX.kafka());
  }

  public static ClickHouseServer clickHouse() {
    return started(SANDBOX.clickHouse());
  }

  private static <S extends Server> S started(S server) {
    server.start();
    return server;
  }
}
