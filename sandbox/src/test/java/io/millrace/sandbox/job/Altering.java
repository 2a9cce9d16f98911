package io.millrace.sandbox.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.millrace.connectors.clickhouse.compact.Compactor;
import io.millrace.connectors.clickhouse.server.AlterRow;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.job.alter.Alter;
import io.millrace.job.alter.Alters;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.soak.ClickHouseProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;

/** A test's alters, and a proxy through which they or the job can reach ClickHouse. */
public final class Altering implements AutoCloseable {
  private final TestPipeline pipeline;
  private final ClickHouseProxy proxy;
  private final ClickHouse direct;
  private final ClickHouse proxied;
  private final List<String> said = new CopyOnWriteArrayList<>();

  /** The pipeline's file must have been written. */
  public Altering(TestPipeline pipeline) throws IOException, SQLException {
    this.pipeline = pipeline;
    proxy = new ClickHouseProxy(pipeline.clickHouse().url());
    var server = pipeline.read().clickhouse();
    direct = server.connect();
    proxied =
        new ClickHouseServer(proxy.url(), server.database(), server.user(), server.password(), null)
            .connect();
  }

  public ClickHouseProxy proxy() {
    return proxy;
  }

  public Alters alters() {
    return new Alters(pipeline.read(), direct, "tester", 2, said::add);
  }

  /** With one worker, so that the statements come in one order. */
  public Alters altersThroughProxy() {
    return new Alters(pipeline.read(), proxied, "tester", 1, said::add);
  }

  /** From its next start, the job goes through the proxy. */
  public void proxyTheJob() throws IOException {
    Files.writeString(
        pipeline.file(),
        Files.readString(pipeline.file()).replace(pipeline.clickHouse().url(), proxy.url()));
  }

  /** The progress that was told. */
  public List<String> said() {
    return said;
  }

  /** Stages what follows {@code ALTER TABLE}. */
  public Alter stage(String rest) throws SQLException, InterruptedException {
    Alter alter = alters().submit("ALTER TABLE " + rest);
    alter.stage();
    return alter;
  }

  public AlterRow.State state(Alter alter) throws SQLException {
    return alters().find(alter.row().id()).row().state();
  }

  public Compactor compactor(Duration coldAfter) {
    return new Compactor(direct, pipeline.name(), coldAfter);
  }

  /** The work tables, and the tables that have a fence. */
  public List<List<String>> leftovers() {
    return pipeline
        .clickHouse()
        .rows(
            "select name from system.tables where database = currentDatabase() and (startsWith(name, '_millrace_alter_') or create_table_query like '%_millrace_fence_%')");
  }

  /** A text that no file holds yet. */
  public static String secret() {
    return "s" + UUID.randomUUID().toString().replace("-", "");
  }

  /**
   * Looks through all of the server's data, and the statements in its query log. A column must have
   * the codec NONE for its values to be found.
   */
  public List<String> placesOf(String secret) throws IOException {
    ClickHouseDatabase database = pipeline.clickHouse();
    List<String> places = new ArrayList<>();
    Files.walkFileTree(
        Path.of(database.value("select path from system.disks where name = 'default'")),
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            try {
              if (attributes.isRegularFile()
                  && Files.readString(file, ISO_8859_1).contains(secret)) {
                places.add(file.toString());
              }
              return FileVisitResult.CONTINUE;
            } catch (IOException e) {
              return visitFileFailed(file, e);
            }
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException e) {
            if (e instanceof NoSuchFileException) {
              return FileVisitResult.CONTINUE;
            }
            throw new UncheckedIOException(e);
          }
        });
    database.execute("system flush logs");
    database
        .rows(
            "select query from system.query_log where position(query || exception, unhex('%s')) > 0"
                .formatted(HexFormat.of().formatHex(secret.getBytes(UTF_8))))
        .forEach(row -> places.add(row.get(0)));
    return places;
  }

  @Override
  public void close() throws SQLException {
    direct.close();
    proxied.close();
    proxy.close();
  }
}
