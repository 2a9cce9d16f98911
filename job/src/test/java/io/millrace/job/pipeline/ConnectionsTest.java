package io.millrace.job.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import java.io.IOException;
import java.util.Map;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionsTest extends PipelineFiles {
  private static String withPostgres(String... settings) {
    return HEAD.replaceAll("(?m)^postgres: .*\n", "")
        + TABLES
        + "postgres:\n"
        + String.join("\n", settings).indent(2);
  }

  private static String withPassword(String written) {
    return withPostgres("url: postgres://pg/shop", "user: reader", "password: " + written);
  }

  @Test
  void readsClickHouse() {
    ClickHouseServer server =
        read(HEAD.replace("analytics", "analytics, user: etl, password: pw, cluster: main")
                + TABLES)
            .clickhouse();

    assertThat(server)
        .extracting("url", "database", "user", "cluster")
        .containsExactly("http://ch:8123", "analytics", "etl", "main");
    assertThat(server.password().reveal()).isEqualTo("pw");
  }

  @Test
  void clickHouseHasADefaultUserWithoutAPassword() {
    ClickHouseServer server = read(HEAD + TABLES).clickhouse();

    assertThat(server.user()).isEqualTo("default");
    assertThat(server.password().reveal()).isEmpty();
    assertThat(server.cluster()).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          jdbc:postgresql://a:1,b:2/shop?ssl=true | jdbc:postgresql://a:1,b:2/shop?ssl=true
          jdbc:postgresql:shop | jdbc:postgresql:shop
          postgres://my_db:5432/shop | jdbc:postgresql://my_db:5432/shop
          postgresql://[::1]:5432?sslmode=require | jdbc:postgresql://[::1]:5432/?sslmode=require
          """)
  void aPostgresUrlBecomesAJdbcOne(String written, String url) {
    assertThat(read(withPostgres("url: " + written, "user: reader")).postgres())
        .extracting(PostgresServer::url, PostgresServer::user)
        .containsExactly(url, "reader");
  }

  @Test
  void aUrlOfAnotherKindIsRefused() {
    assertThat(mistake(withPostgres("url: mysql://db/shop", "user: reader")))
        .startsWith("pipeline.yaml:5: postgres: the url is not one of PostgreSQL.");
    assertThat(mistake(HEAD.replace("http://ch:8123", "ch:9000") + TABLES))
        .startsWith("pipeline.yaml:2: clickhouse: the url is not that of ClickHouse's HTTP");
  }

  @Test
  void whatHasNoDefaultIsAskedFor() {
    assertThat(mistake(withPostgres("url: postgres://pg/shop")))
        .isEqualTo("pipeline.yaml:4: postgres: user is missing. Add `user: NAME`.");
    assertThat(mistake(HEAD.replace(", database: analytics", "") + TABLES))
        .contains("clickhouse: database is missing.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"0123", "1e3", "true", "null", "~", "0x1F", "a#b", "pa$$word", "пароль🔑"})
  void aPasswordKeepsItsText(String password) {
    assertThat(read(withPassword(password)).postgres().password().reveal()).isEqualTo(password);
  }

  @Test
  void aVariableIsOnlyEverText() {
    String hostile = " x\", user: {root} # ${OTHER}\n";
    environment = Map.of("PW", hostile, "HOST", "ch9");
    ClickHouseServer server =
        read(HEAD.replace("ch:8123", "${HOST}:8123, password: ${PW}") + TABLES).clickhouse();

    assertThat(server.url()).isEqualTo("http://ch9:8123");
    assertThat(server.user()).isEqualTo("default");
    assertThat(server.password().reveal()).isEqualTo(hostile);
  }

  @Test
  void aDoubledDollarIsText() {
    assertThat(read(withPassword("a$${B}")).postgres().password().reveal()).isEqualTo("a${B}");
  }

  @Test
  void anUnsetVariableIsNamed() {
    assertThat(mistake(withPassword("${PW}")))
        .startsWith("pipeline.yaml:7: postgres: password: the environment variable PW is not set.");
  }

  @Test
  void aPasswordFromTheProcessEnvironmentTravelsAsItsName() throws IOException {
    environment = System.getenv();
    Pipeline pipeline = read(withPassword("${PATH}"));

    assertThat(pipeline.postgres().password().reveal()).isEqualTo(System.getenv("PATH"));
    assertThat(new String(InstantiationUtil.serializeObject(pipeline), ISO_8859_1))
        .doesNotContain(System.getenv("PATH"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*hunter2",
        "&hunter2",
        "!hunter2",
        "!x!hunter2",
        "#hunter2",
        "@hunter2",
        "%hunter2",
        "|hunter2",
        "{hunter2}",
        "[hunter2]",
        "'hunter2",
        "\"\\hunter2\"",
        "hunter2: x",
        "${PW:-hunter2}",
        "hunter2\u0007"
      })
  void aPasswordThatYamlTripsOnIsNotShown(String written) {
    assertHidden(withPassword(written), "pipeline.yaml:7: ");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "postgres://bob:hunter2@pg/shop",
        "postgres://bob:hunter2/?x@pg/shop",
        "jdbc:postgresql://pg/shop?ssl=true&password=hunter2",
        "jdbc:postgresql://pg/shop?sslpassword=hunter2"
      })
  void aPasswordInAUrlIsRefusedUnseen(String url) {
    assertHidden(withPostgres("url: " + url, "user: bob"), "the keys `user` and `password`");
  }

  @Test
  void aMisplacedPasswordIsNotShown() {
    assertHidden(HEAD.replace("//ch", "//bob:hunter2@ch") + TABLES, "`user` and `password`");
    assertHidden(HEAD.replace("reader", "reader, password: a,hunter2") + TABLES, "in quotes");
    assertHidden(withPostgres("postgres://bob:hunter2@pg/shop"), "Its keys are: url");
    assertHidden(
        withPostgres("url: postgres://pg/shop", "user: bob", "  password:hunter2"), "next line");
  }

  private void assertHidden(String file, String explanation) {
    assertThat(assertThrows(PipelineError.class, () -> read(file)))
        .hasMessageContaining(explanation)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }
}
