package io.millrace.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.net.URL;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The contents of the jar that {@code flink run} takes. */
class JobJarIT {
  @AutoClose private final JarFile jar;

  JobJarIT() throws IOException {
    jar = new JarFile("target/millrace-job.jar");
  }

  @Test
  void namesTheJobAsItsMainClass() throws IOException {
    assertThat(jar.getManifest().getMainAttributes().getValue("Main-Class"))
        .isEqualTo("io.millrace.job.MillraceJob");
  }

  @Test
  void holdsTheJobWithItsConnectorsAndDrivers() {
    assertThat(names())
        .contains(
            "io/millrace/job/MillraceJob.class",
            "io/millrace/connectors/clickhouse/ClickHouseSink.class",
            "org/apache/flink/cdc/connectors/postgres/source/PostgresDialect.class",
            "org/apache/flink/connector/kafka/source/KafkaSource.class",
            "org/apache/kafka/clients/consumer/KafkaConsumer.class",
            "org/postgresql/Driver.class",
            "com/clickhouse/client/api/Client.class");
  }

  @Test
  void leavesFlinkAndLoggingToTheCluster() {
    List<String> foreign =
        List.of(
            "org/apache/flink/runtime/taskexecutor/",
            "org/apache/flink/streaming/api/environment/",
            "org/apache/flink/configuration/",
            "org/apache/flink/connector/base/",
            "org/rocksdb/",
            "org/slf4j/",
            "org/apache/logging/",
            "log4j",
            "io/millrace/sandbox/",
            "kafka/server/",
            "org/junit/");

    assertThat(names().stream().filter(name -> foreign.stream().anyMatch(name::startsWith)))
        .isEmpty();
  }

  /** A library's next release could raise it, and the other tests run on a later Java. */
  @Test
  void needsNoLaterJavaThanFlinksImagesHave() throws IOException {
    for (String name : names()) {
      if (name.endsWith(".class") && !name.startsWith("META-INF/versions/")) {
        int version = ByteBuffer.wrap(read(name)).getShort(6);
        assertThat(version).as(name).isLessThanOrEqualTo(ClassFile.JAVA_17_VERSION);
      }
    }
  }

  @Test
  void listsBothJdbcDriversAsServices() throws IOException {
    assertThat(new String(read("META-INF/services/java.sql.Driver"), UTF_8))
        .contains("org.postgresql.Driver", "com.clickhouse.jdbc.");
  }

  @Test
  void prefersFlinkCdcsCopiesOfDebeziumsClasses() throws IOException {
    int overridden = 0;
    for (String name : names()) {
      if (name.startsWith("io/debezium/") && name.endsWith(".class")) {
        List<URL> copies = Collections.list(getClass().getClassLoader().getResources(name));
        List<URL> flinks =
            copies.stream().filter(url -> url.getPath().contains("/org/apache/flink/")).toList();
        if (flinks.size() == 1 && copies.size() > 1) {
          overridden++;
          try (var expected = flinks.get(0).openStream()) {
            assertThat(read(name)).as(name).isEqualTo(expected.readAllBytes());
          }
        }
      }
    }
    assertThat(overridden).isPositive();
  }

  private List<String> names() {
    return jar.stream().map(JarEntry::getName).toList();
  }

  private byte[] read(String name) throws IOException {
    return jar.getInputStream(jar.getEntry(name)).readAllBytes();
  }
}
