package io.millrace.sandbox.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Refusal;
import io.millrace.job.check.Preflight;
import io.millrace.sandbox.SharedSandbox;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * A server as a cloud's is: TLS only, a user with few rights, and a publication that its owner
 * made.
 */
class ManagedServerTest {

  @Test
  void theDocumentedGrantsAreEnoughOverTls() throws Exception {
    try (TestPipeline pipeline = new TestPipeline("managed")) {
      PostgresDatabase owner = pipeline.postgres();
      String user = pipeline.name();
      Path certificate = turnOnTls(owner, pipeline.dir());
      owner.execute(
          "create table t (id int primary key, body text, host inet); insert into t select g, md5(g::text), '::1' from generate_series(1, 5000) g");
      owner.execute("create role " + user + " login password 'secret'");
      pipeline.define("tables:\n  t: {postgres: public.t}\n");
      String url = owner.url() + "?sslmode=verify-full&sslrootcert=" + certificate;
      Files.writeString(
          pipeline.file(),
          Files.readString(pipeline.file())
              .replaceFirst(
                  "postgres: \\{url.*",
                  "postgres: {url: '%s', user: %s, password: secret}".formatted(url, user)));

      // One look finds all that is lacking, each with the statements that mend it.
      List<Refusal> problems = Preflight.survey(pipeline.read()).problems();
      assertThat(problems).hasSize(3);
      problems.forEach(problem ->
          owner.execute(problem.getMessage().replaceFirst("^.*?[Rr]un: (.*;).*$", "$1")));
      pipeline.start(2);
      pipeline.awaitCaughtUp();
      owner.execute(
          "update t set body = 'changed' where id % 10 = 0; delete from t where id < 100");
      pipeline.awaitCaughtUp();

      Contents.assertSame(
          "t",
          pipeline.clickHouse().rows("select id, body, host from t final"),
          owner.rows("table t"));
      assertThat(
              owner.rows(
                  "select distinct ssl from pg_stat_ssl join pg_stat_activity using (pid) where usename = '"
                      + user
                      + "'"))
          .containsExactly(List.of("t"));
    } finally {
      SharedSandbox.postgres().database().execute("alter system reset ssl");
      SharedSandbox.postgres().database().execute("select pg_reload_conf()");
    }
  }

  /** Gives the server a new certificate for loopback, and returns that. */
  private static Path turnOnTls(PostgresDatabase server, Path dir) throws Exception {
    SelfSigned keys = new SelfSigned(dir);
    put(server, "server.crt", Files.readString(keys.certificate()));
    put(server, "server.key", keys.privateKey());
    server.execute("alter system set ssl = on");
    server.execute("select pg_reload_conf()");
    while (!server.value("show ssl").equals("on")) {
      Thread.sleep(20);
    }
    return keys.certificate();
  }

  /** The server writes the file itself, as it may run as another user. */
  private static void put(PostgresDatabase server, String file, String text) {
    server.execute(
        "copy (select string_to_table('%s', chr(10))) to program 'umask 077; cat > %s'"
            .formatted(text, file));
  }
}
