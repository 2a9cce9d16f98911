package io.millrace.sandbox.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The three servers, with their data under one folder. None runs until it is started. */
public final class Sandbox implements AutoCloseable {
  private final PostgresServer postgres;
  private final KafkaServer kafka;
  private final ClickHouseServer clickHouse;

  public Sandbox(Path dir) {
    postgres = new PostgresServer(dir.resolve("postgres"));
    kafka = new KafkaServer(dir.resolve("kafka"));
    clickHouse = new ClickHouseServer(dir.resolve("clickhouse"));
  }

  public PostgresServer postgres() {
    return postgres;
  }

  public KafkaServer kafka() {
    return kafka;
  }

  public ClickHouseServer clickHouse() {
    return clickHouse;
  }

  public List<Server> servers() {
    return List.of(postgres, kafka, clickHouse);
  }

  /** Starts all three side by side. */
  public void start() {
    start(servers());
  }

  /** Starts some servers side by side. */
  public static void start(List<Server> servers) {
    inParallel(servers, Server::start);
  }

  /** The variables of the servers that are running, by name. */
  public Map<String, String> env() {
    Map<String, String> env = new TreeMap<>();
    servers().stream().filter(Server::isRunning).forEach(server -> env.putAll(server.env()));
    return env;
  }

  /** Ends the servers at once, for when their data is about to be thrown away. */
  public void kill() {
    inParallel(servers(), Server::kill);
  }

  @Override
  public void close() {
    inParallel(servers(), Server::stop);
  }

  /** Creates a file that only its owner can read, to hold a password. */
  public static Path createPrivateFile(Path file) throws IOException {
    return Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }

  private static void inParallel(List<Server> servers, Consumer<Server> action) {
    SideBySide.run(servers.stream().<Runnable>map(server -> () -> action.accept(server)).toList());
  }
}
