package io.millrace.sandbox.job;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.millrace.connectors.postgres.catalog.Slot;
import io.millrace.job.check.Preflight;
import io.millrace.job.pipeline.PipelineError;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole schemas, masks, and what a user can add to a table's definition. */
class TableControlsTest {
  private static final String MASK_KEY = "a key of some length";

  private TestPipeline pipeline;
  private PostgresDatabase postgres;

  @BeforeEach
  void open() throws Exception {
    pipeline = new TestPipeline("controls");
    postgres = pipeline.postgres();
  }

  @AfterEach
  void close() throws Exception {
    pipeline.close();
  }

  /** The first text goes into the postgres section. */
  private void define(String postgresKeys, String tables) throws Exception {
    pipeline.define("tables:\n" + tables.indent(2));
    Files.writeString(
        pipeline.file(),
        Files.readString(pipeline.file())
            .replace("postgres: {url", "postgres: {" + postgresKeys + "url"));
  }

  private void run() throws Exception {
    pipeline.start(2);
    pipeline.awaitCaughtUp();
  }

  private List<String> column(String query) {
    return pipeline.clickHouse().rows(query).stream().map(row -> row.get(0)).toList();
  }

  @Test
  void aWildcardTakesTheTablesThatMatchNowAndLater() throws Exception {
    postgres.execute(
        "create table a (id int primary key); create table users (id int primary key, password text);"
            + "create table audit_log (line text); insert into a values (1); insert into users values (1, 'x')");
    define(
        "", "'pg_*': {postgres: public.*}\nmembers: {postgres: public.users, exclude: [password]}");
    assertThatThrownBy(() -> Preflight.check(pipeline.read()))
        .hasMessageContainingAll("pipeline.yaml:6", "public.audit_log has no key", "`except`");

    define(
        "",
        "'pg_*': {postgres: public.*, except: [audit_*]}\nmembers: {postgres: public.users, exclude: [password]}");
    run();
    postgres.execute(
        "create table \"New one\" (id int primary key); insert into \"New one\" values (7); create table keyless (x int); insert into keyless values (1);"
            + "create table soft (id int primary key, _deleted bool)");
    pipeline.awaitCaughtUp();
    postgres.execute("drop table a; insert into \"New one\" values (8); update keyless set x = 2");
    pipeline.awaitCaughtUp();

    assertThat(
            column(
                "select name from system.tables where database = currentDatabase() and name not like '_millrace%'"))
        .containsExactlyInAnyOrder("pg_a", "pg_New one", "members");
    assertThat(column("select id from `pg_New one` final")).containsExactlyInAnyOrder("7", "8");
    assertThat(column("select id from pg_a final")).containsExactly("1");

    pipeline
        .clickHouse()
        .execute("alter table `pg_New one` delete where id = 7 settings mutations_sync = 1");
    postgres.execute("drop table keyless, soft");
    Command.Result verified = Command.run("verify", pipeline, "--json", "--table", "pg_New one");
    assertThat(verified.status()).isOne();
    JsonNode tables = new ObjectMapper().readTree(verified.output()).get("tables");
    assertThat(tables.findValuesAsText("table")).containsExactly("pg_New one");
    assertThat(tables.at("/0/examples/0/key/0").asText()).isEqualTo("7");
  }

  @Test
  void aWildcardsTableThatLosesItsKeyWhileTheStreamIsCutStopsTheJob() throws Exception {
    postgres.execute(
        "create table a (id int primary key); create table b (like a including all); insert into a values (1)");
    define("", "'pg_*': {postgres: public.*}");
    run();
    pipeline.allowFailovers();
    String cut =
        "select pg_terminate_backend(active_pid, 60000) from pg_replication_slots where database = current_database();";
    postgres.execute("create table never_copied (n int);" + cut + "insert into b values (1)");
    pipeline.awaitCaughtUp();

    // In one transaction, so that only the next stream can see that the key is gone.
    postgres.execute("alter table a drop constraint a_pkey;" + cut + "insert into b values (2)");

    assertThatThrownBy(
            () -> pipeline.await("the next row", () -> column("select id from pg_b").contains("2")))
        .hasStackTraceContaining("public.a has no key");
  }

  /** Runs a wildcard as a user, named like the pipeline, who may read only the table a. */
  private void runWithFewRights() throws Exception {
    String user = pipeline.name();
    String publication = Slot.nameFor(pipeline.name());
    postgres.execute(
        ("create table a (id int primary key); create role %1$s login replication password 'secret';"
                + "grant select on a to %1$s; create publication %2$s for table a")
            .formatted(user, publication));
    define("", "'*': {postgres: public.*}");
    Files.writeString(
        pipeline.file(),
        Files.readString(pipeline.file())
            .replaceFirst("user: .*}", "user: %s, password: secret}".formatted(user)));
    run();
  }

  @Test
  void aWildcardsTableThatHasACopyStaysThePipelinesWithoutItsGrant() throws Exception {
    runWithFewRights();
    postgres.execute("revoke select on a from " + pipeline.name() + "; create table c (n int)");
    postgres.execute("insert into a values (1)");
    pipeline.awaitCaughtUp();
    List<String> waitedFor = column("select id from a final");
    pipeline.stop();

    assertSoftly(all -> {
      all.assertThat(waitedFor).containsExactly("1");
      all.assertThat(Command.here("wait", pipeline.file(), "--timeout", "1ms").output())
          .containsPattern("in time: .*\\ba\\. ");
      all.assertThat(Command.here("status", pipeline.file()).output())
          .contains("The copy a ", "may not read public.a", "Not copied: public.c");
      all.assertThat(Command.here("verify", pipeline.file(), "--table", "a").output())
          .contains("may not read public.a");
      all.assertThat(Command.here("rewind", pipeline.file(), "--to", "start").output())
          .contains("a: will be loaded again");
    });
  }

  @Test
  void aTableThatAWildcardFindsWaitsForItsGrantsWhileTheOthersFlow() throws Exception {
    String user = pipeline.name();
    String publication = Slot.nameFor(pipeline.name());
    runWithFewRights();

    postgres.execute("create table b (id int primary key); insert into b values (7)");
    List<String> grants =
        List.of(
            "grant select on b to " + user, "alter publication " + publication + " add table b");
    for (int id = 0; id < grants.size(); id++) {
      postgres.execute("insert into a values (" + id + ")");
      pipeline.awaitCaughtUp();
      assertThat(column("select max(id) from a final")).containsExactly("" + id);
      assertThat(column("exists b")).containsExactly("0");
      assertThat(Preflight.survey(pipeline.read()).problems()).hasSize(grants.size() - id);
      postgres.execute(grants.get(id));
    }
    pipeline.awaitCaughtUp();

    assertThat(column("select id from b final")).containsExactly("7");
  }

  /** A slow machine only makes it take longer. The limiter lets one second's worth pass at once. */
  @Test
  void aLoadIsNoFasterThanItsRate() throws Exception {
    postgres.execute(
        "create table t as select generate_series(1, 5000) as id; alter table t add primary key (id)");
    define("load-rate: 1000, ", "t: {postgres: public.t}");
    long began = System.nanoTime();
    run();

    assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofSeconds(4));
    assertThat(column("select count() from t")).containsExactly("5000");
  }

  @Test
  void hiddenValuesReachNeitherTablesNorStateNorLetters() throws Exception {
    postgres.execute(
        "create table t (id int primary key, email text, phone text not null, pin int, note text);"
            + "insert into t values (1, 'hidden@example.org', 'hidden-phone', 4711, 'hidden-note'), (2, null, 'hidden-phone', null, 'hidden-note')");
    define(
        "mask-key: " + MASK_KEY + ", ",
        "t: {postgres: public.t, exclude: [note], mask: {email: hash, pin: hash, phone: null}, order-by: [email, id], columns: {n: {type: Int8, expr: int(note)}}}");
    run();
    postgres.execute(
        "insert into t values (3, 'hidden@example.org', 'hidden-phone', 4711, 'hidden-note')");
    pipeline.awaitCaughtUp();
    pipeline.stop();

    assertThat(pipeline.clickHouse().rows("select id, email, phone, pin from t final order by id"))
        .containsExactly(
            List.of("1", hmac("hidden@example.org"), "NULL", hmac("4711")),
            List.of("2", "NULL", "NULL", "NULL"),
            List.of("3", hmac("hidden@example.org"), "NULL", hmac("4711")));
    assertThat(column("select concat(reason, payload) from _millrace_dead_letters"))
        .hasSize(3)
        .noneMatch(text -> text.contains("hidden-note"));
    StringBuilder state = new StringBuilder();
    try (Stream<Path> files = Files.walk(pipeline.stateDir())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        state.append(Files.readString(file, ISO_8859_1));
      }
    }
    assertThat(state.indexOf(hmac("hidden@example.org"))).isNotNegative();
    assertThat(Pattern.compile("hidden[@-]|" + MASK_KEY).matcher(state).find()).isFalse();
  }

  private static String hmac(String text) throws Exception {
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(MASK_KEY.getBytes(UTF_8), "HmacSHA256"));
    return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mask: [id] | cannot be masked",
        "mask: {note: hash} | mask-key",
        "mask: {note: blur} | `null` or `hash`",
        "mask: [note], columns: {copy: {from: note}} | would show the masked column",
        "columns: {note: {codec: Nonsense}} | Nonsense",
        "indexes: {i: missing TYPE minmax} | missing",
        "settings: {no_such_setting: 1} | no_such_setting",
        "columns: {a.b: {type: Array(Int8), expr: '[1]'}, a.c: {type: Array(Int8), expr: '[1]'}} | one length",
        "partition-by: now() | refuses its definition",
        "retention: {column: note, keep: 1d} | not Nullable",
        "retention: {column: at, keep: 1d} | Add at to order-by"
      })
  void aWrongControlIsRefusedBeforeAnythingIsMade(String setting, String said) throws Exception {
    postgres.execute("create table t (id int primary key, at timestamptz not null, note text)");
    define("", "t: {postgres: public.t, " + setting + "}");
    assertThatThrownBy(() -> Preflight.check(pipeline.read()))
        .isInstanceOf(PipelineError.class)
        .hasMessageContaining(said);
  }

  @Test
  void codecsIndexesSettingsAndRetentionAreAppliedAndCanChange() throws Exception {
    postgres.execute(
        "create table t (id int primary key, at timestamptz not null, note text);"
            + "insert into t select g, now() - g * interval '1 day' + interval '1 hour', 'n' from generate_series(1, 30) g");
    String table =
        "t: {postgres: public.t, order-by: [at, id], columns: {note: {codec: %s}}, indexes: {%s}, settings: {index_granularity: %d%s}, retention: {column: at, keep: %dd}}";
    define("load-rate: 20, ", table.formatted("ZSTD(3)", "i: note TYPE set(10)", 512, "", 10));
    run();
    postgres.execute("delete from t where id = 1");
    pipeline.awaitCaughtUp();
    pipeline.clickHouse().execute("optimize table t final");
    assertThat(pipeline.clickHouse().number("select count() from t final")).isEqualTo(9);
    assertThat(pipeline.clickHouse().value("show create t"))
        .contains(
            "CODEC(ZSTD(3))",
            "INDEX i note TYPE set(10)",
            "index_granularity = 512",
            "fsync_after_insert = 1");
    pipeline.stop();

    define("", table.formatted("LZ4HC(5)", "j: id TYPE minmax", 1024, "", 20));
    assertThatThrownBy(() -> Preflight.check(pipeline.read()))
        .hasMessageContaining("index_granularity cannot change");
    define(
        "",
        table.formatted(
            "LZ4HC(5)", "j: id TYPE minmax", 512, ", max_suspicious_broken_parts: 7", 20));
    run();
    pipeline.clickHouse().execute("optimize table t final");
    assertThat(pipeline.clickHouse().number("select count() from t final")).isEqualTo(19);
    assertThat(pipeline.clickHouse().value("show create t"))
        .contains("CODEC(LZ4HC(5))", "INDEX j id", "max_suspicious_broken_parts = 7");
  }
}
