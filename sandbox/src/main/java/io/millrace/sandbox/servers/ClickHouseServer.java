package io.millrace.sandbox.servers;

import io.millrace.sandbox.servers.ChildProcess.Signal;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * ClickHouse's HTTP interface, served by a {@code clickhouse} binary on PATH or else by chDB, which
 * is the same engine built as a Python package. The user {@code default} has no password.
 */
public final class ClickHouseServer extends Server {
  /** A second user, for whatever needs to log in with a password. */
  public static final String GUARDED_USER = "guarded";

  private static final String GUARDED_PASSWORD = "sluice-gate-7";

  private static final String CHDB_VERSION = "26.12.0";

  // chDB listens only while a query runs, so the last one never ends.
  private static final String CHDB_SERVER =
      """
      import os, chdb
      chdb._chdb.query(
          "SYSTEM START LISTEN HTTP;"
          "SELECT sleepEachRow(1) FROM system.numbers SETTINGS max_block_size = 1 FORMAT Null",
          path=os.path.abspath("data"))
      """;

  public ClickHouseServer(Path dir) {
    super(dir, Signal.TERM);
  }

  public String url() {
    return "http://" + Loopback.HOST + ":" + port;
  }

  /** A database that need not exist yet. */
  public ClickHouseDatabase database(String name) {
    return new ClickHouseDatabase(url(), name);
  }

  /** Creates an empty database, whose name is the prefix and a random suffix. */
  public ClickHouseDatabase createDatabase(String prefix) {
    String name = Database.freshName(prefix);
    database("system").execute("create database " + name);
    return database(name);
  }

  public void dropDatabase(ClickHouseDatabase doomed) {
    database("system").execute("drop database if exists " + doomed.name() + " sync");
  }

  /** Freezes the server: its connections stay open, and nothing answers. */
  public void pause() {
    signal(Signal.STOP);
  }

  public void resume() {
    signal(Signal.CONT);
  }

  @Override
  public Map<String, String> env() {
    return Map.of("CLICKHOUSE_URL", url());
  }

  @Override
  ChildProcess launch() throws IOException {
    Files.writeString(
        dir.resolve("config.xml"),
        Resources.text(getClass(), "clickhouse.xml").formatted(Loopback.HOST, port));
    Files.writeString(
        dir.resolve("users.xml"),
        Resources.text(getClass(), "clickhouse-users.xml")
            .formatted(GUARDED_USER, GUARDED_PASSWORD));
    Optional<Path> binary = binaryOnPath();
    ProcessBuilder command = binary.isPresent() ? server(binary.get()) : chdb();
    return ChildProcess.start("ClickHouse", command.directory(dir.toFile()), log());
  }

  /** A whole server, which unlike chDB can replicate. */
  public static Optional<Path> binaryOnPath() {
    return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
        .map(folder -> Path.of(folder, "clickhouse").toAbsolutePath())
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  private ProcessBuilder server(Path binary) {
    var command =
        new ProcessBuilder(
            binary.toString(),
            "server",
            "--config-file=config.xml",
            "--",
            "--path=" + dir.resolve("data") + "/",
            "--logger.console=1",
            "--logger.level=warning");
    // Its own watchdog would fork, and signals would miss the server.
    command.environment().put("CLICKHOUSE_WATCHDOG_ENABLE", "0");
    return command;
  }

  private static ProcessBuilder chdb() throws IOException {
    String name = "chdb-" + CHDB_VERSION + "-" + System.getProperty("os.arch");
    Path packages = Cache.ofUser().get(name, ClickHouseServer::installChdb);
    var command = new ProcessBuilder("python3", "-c", CHDB_SERVER);
    command.environment().put("PYTHONPATH", packages.toString());
    command.environment().put("TZ", "UTC");
    return command;
  }

  private static void installChdb(Path folder, Path log) {
    System.err.println("Installing ClickHouse (chDB " + CHDB_VERSION + ") with pip, once.");
    var pip = new ProcessBuilder("python3", "-m", "pip", "install", "--quiet", "--no-deps");
    pip.command().addAll(List.of("--target", folder.toString(), "chdb-core==" + CHDB_VERSION));
    ChildProcess.start("Installing chDB, which needs Python 3.9 or later with pip,", pip, log)
        .awaitSuccess();
  }

  @Override
  boolean answers() {
    try {
      return database("system").number("select 1") == 1;
    } catch (IllegalStateException e) {
      return false;
    }
  }
}
