package io.millrace.sandbox.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.sandbox.servers.ChildProcess.Signal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.flink.util.FileUtils;

/** PostgreSQL, ready for logical replication, with one superuser who has a random password. */
public final class PostgresServer extends Server {
  private static final String USER = "postgres";
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "listen_addresses", Loopback.HOST,
          "unix_socket_directories", "",
          "wal_level", "logical",
          "max_replication_slots", "200",
          "max_wal_senders", "100",
          "max_connections", "300",
          "shared_buffers", "512MB",
          "max_wal_size", "8GB",
          "dynamic_shared_memory_type", "mmap",
          "timezone", "UTC");

  private final Map<String, String> settings = new LinkedHashMap<>(DEFAULTS);
  private volatile String password = "";

  public PostgresServer(Path dir) {
    this(dir, Map.of());
  }

  /** A server with settings that add to or replace the usual ones. */
  public PostgresServer(Path dir, Map<String, String> extraSettings) {
    super(dir, Signal.INT);
    settings.put("port", Integer.toString(port));
    settings.putAll(extraSettings);
  }

  /** The database that exists from the start. */
  public PostgresDatabase database() {
    return new PostgresDatabase(port, "postgres", USER, password);
  }

  /** Creates an empty database, whose name is the prefix and a random suffix. */
  public PostgresDatabase createDatabase(String prefix) {
    String name = Database.freshName(prefix);
    database().execute("create database " + name);
    return new PostgresDatabase(port, name, USER, password);
  }

  /** Drops a database with its connections and replication slots. */
  public void dropDatabase(PostgresDatabase doomed) {
    // Even a forced drop refuses a slot that is in use.
    doomed.execute(
        """
        select pg_terminate_backend(active_pid, 60000) from pg_replication_slots
        where database = current_database()
        """);
    database().execute("drop database " + doomed.name() + " with (force)");
  }

  @Override
  public Map<String, String> env() {
    return database().env();
  }

  @Override
  ChildProcess launch() throws IOException {
    Path data = dir.resolve("data");
    Path passwordFile = dir.resolve("password");
    if (!Files.exists(data)) {
      initialize(data, passwordFile);
    }
    password = Files.readString(passwordFile);
    List<String> arguments = new ArrayList<>();
    settings.forEach((name, value) -> arguments.addAll(List.of("-c", name + "=" + value)));
    // QUIT is a crash that takes the backends with it; after KILL they would linger.
    return ChildProcess.start(
        "PostgreSQL", PostgresPrograms.command("postgres", data, arguments), log(), Signal.QUIT);
  }

  private void initialize(Path data, Path passwordFile) throws IOException {
    Path partial = dir.resolve("data.partial");
    FileUtils.deleteDirectory(partial.toFile());
    Files.createDirectory(partial);
    Files.deleteIfExists(passwordFile);
    String secret = UUID.randomUUID().toString();
    Files.writeString(Sandbox.createPrivateFile(passwordFile), secret);
    run("initdb", partial, List.of("-U", USER, "-E", "UTF8", "--no-sync"), "");
    // initdb takes a password only from a file, which the server's user may be unable to open.
    run(
        "postgres",
        partial,
        List.of("--single", "postgres"),
        "alter user current_user password '" + secret + "'\n");
    Files.writeString(
        partial.resolve("pg_hba.conf"),
        """
        host all all 127.0.0.0/8 scram-sha-256
        host replication all 127.0.0.0/8 scram-sha-256
        """);
    Files.move(partial, data);
  }

  private void run(String program, Path data, List<String> arguments, String input)
      throws IOException {
    ProcessBuilder command = PostgresPrograms.command(program, data, arguments);
    try (ChildProcess running = ChildProcess.start("PostgreSQL's " + program, command, log())) {
      running.feed(new ByteArrayInputStream(input.getBytes(UTF_8)));
      running.awaitSuccess();
    }
  }

  @Override
  boolean answers() {
    try (Connection connection = database().connect()) {
      return connection.isValid(0);
    } catch (SQLException e) {
      return false;
    }
  }
}
