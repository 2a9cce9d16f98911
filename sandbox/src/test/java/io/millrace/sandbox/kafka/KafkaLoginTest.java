package io.millrace.sandbox.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.job.check.Preflight;
import io.millrace.sandbox.job.Command;
import io.millrace.sandbox.job.TestPipeline;
import io.millrace.sandbox.servers.KafkaServer;
import io.millrace.sandbox.servers.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A broker of its own, with TLS, SASL and ACLs. */
class KafkaLoginTest {
  private static final String PASSWORD = "weir-and-wheel";
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required ";
  private static final String BROKER =
      """
      listeners=PLAINTEXT://%%1$s:%%2$s,CONTROLLER://%%1$s:%%3$s,SASL_SSL://%%1$s:%d
      listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL
      ssl.keystore.location=%s
      ssl.keystore.password=%s
      sasl.enabled.mechanisms=PLAIN
      listener.name.sasl_ssl.plain.sasl.jaas.config=%s user_mill="%3$s";
      authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer
      super.users=User:ANONYMOUS
      """;
  private static final String PIPELINE =
      """
      kafka:
        bootstrap-servers: '%s:%d'
        properties:
          security.protocol: SASL_SSL
          sasl.mechanism: PLAIN
          sasl.jaas.config: '%s username="mill" password="%s";'
          %s
      tables: {plain: {kafka: open, columns: {n: Int32}}}
      streams: {config: streams.json, refresh: 1s, period: 2s}
      """;

  private final int port = Loopback.freePort();
  @TempDir Path dir;

  private void define(TestPipeline pipeline, String password, String trust) throws IOException {
    pipeline.define(
        PIPELINE.formatted(Loopback.HOST, port, LOGIN, password, trust.replace("\n", "\n    ")));
  }

  private static void configure(TestPipeline pipeline, String moreStreams) throws IOException {
    Files.writeString(
        pipeline.dir().resolve("streams.json"),
        "streams: {open: {canary_events_enabled: true}, " + moreStreams + "}");
  }

  private Path keyStore() throws Exception {
    Path file = dir.resolve("broker.p12");
    List<String> words =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
    words.addAll(
        List.of(
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=broker",
            "-ext",
            "san=ip:" + Loopback.HOST));
    words.addAll(List.of("-keystore", file.toString(), "-storepass", PASSWORD));
    assertThat(
            new ProcessBuilder(words)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor())
        .isZero();
    return file;
  }

  private static AclBinding allow(String topic, AclOperation operation) {
    return allow(new ResourcePattern(ResourceType.TOPIC, topic, PatternType.LITERAL), operation);
  }

  private static AclBinding allow(ResourcePattern resources, AclOperation operation) {
    return new AclBinding(
        resources, new AccessControlEntry("User:mill", "*", operation, AclPermissionType.ALLOW));
  }

  @Test
  void everyClientLogsInAndAStreamThatMayNotBeReadHoldsUpNoOther() throws Exception {
    Path keys = keyStore();
    String trust =
        "ssl.truststore.location: '%s'\nssl.truststore.password: %s".formatted(keys, PASSWORD);
    try (var broker =
            new KafkaServer(dir.resolve("kafka"), BROKER.formatted(port, keys, PASSWORD, LOGIN));
        var pipeline = new TestPipeline("login")) {
      broker.start();
      try (var producer = broker.producer();
          var admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
        admin
            .createAcls(
                List.of(
                    // There is none for the consumer groups, which the job can do without.

                    allow("open", AclOperation.READ),
                    allow("open", AclOperation.WRITE),
                    allow("listed", AclOperation.DESCRIBE)))
            .all()
            .get();
        for (String topic : List.of("open", "listed", "hidden")) {
          producer.send(new ProducerRecord<>(topic, "{\"n\": 7}")).get();
        }
      }
      configure(pipeline, "");
      define(pipeline, "guesswork", trust);
      assertThatThrownBy(() -> Preflight.check(pipeline.read()))
          .hasMessageContaining("refused the login")
          .hasMessageNotContaining("guesswork");
      define(pipeline, PASSWORD, "");
      assertThatThrownBy(() -> Preflight.check(pipeline.read()))
          .hasMessageContaining("SSL handshake failed")
          .hasMessageNotContaining(PASSWORD);

      define(pipeline, PASSWORD, trust);
      assertThat(Command.here("check", pipeline.file()).output())
          .contains("can run", "commit offsets", "--group " + pipeline.name() + ".");
      pipeline.start(1);
      pipeline.awaitCaughtUp();
      configure(pipeline, "listed: {}, hidden: {}");
      pipeline.await(
          "the new streams",
          () -> pipeline.clickHouse().number("select count() from _millrace_streams final") == 3);
      String later =
          "select count() from _millrace_completeness where state = 'complete' and toInt64(start) > "
              + Instant.now().getEpochSecond();
      pipeline.await("a complete period", () -> pipeline.clickHouse().number(later) > 0);
      assertThat(pipeline.clickHouse().rows("select n from open union all select n from plain"))
          .containsExactly(List.of("7"), List.of("7"));
      assertThat(Preflight.survey(pipeline.read()).problems())
          .singleElement()
          .asString()
          .contains("does not let this user read listed.");
      pipeline.stop();
      assertThatGroupsNeedReadBeforeTheyExist(broker, pipeline);
    }
  }

  private static void assertThatGroupsNeedReadBeforeTheyExist(
      KafkaServer broker, TestPipeline pipeline) throws Exception {
    var groups =
        new ResourcePattern(ResourceType.GROUP, pipeline.name() + ".", PatternType.PREFIXED);
    try (var admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
      grant(admin, allow(groups, AclOperation.DESCRIBE));
      assertThat(Preflight.noteOnGroups(pipeline.read())).isPresent();
      grant(admin, allow(groups, AclOperation.READ));
      assertThat(Preflight.noteOnGroups(pipeline.read())).isEmpty();
      assertThat(admin.listGroups().all().get()).isEmpty();
    }
  }

  /** The broker learns of an ACL a moment after the controller has taken it. */
  private static void grant(Admin admin, AclBinding acl) throws Exception {
    admin.createAcls(List.of(acl)).all().get();
    while (admin.describeAcls(acl.toFilter()).values().get().isEmpty()) {
      Thread.sleep(10);
    }
  }
}
