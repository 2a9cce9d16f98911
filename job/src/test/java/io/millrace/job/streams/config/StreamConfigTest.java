package io.millrace.job.streams.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamConfigTest {

  private static StreamConfig config(String streams) throws Unusable {
    return new StreamConfig(
        Documents.parse(("{'streams': {" + streams + "}}").replace('\'', '"').getBytes(UTF_8)));
  }

  private static List<String> found(String streams, String... topics) throws Unusable {
    return config(streams).streams(Set.of(topics)).stream()
        .map(it -> it.table() + " " + it.datacenters() + (it.canaries() ? " canaries" : ""))
        .toList();
  }

  @Test
  void aDatacenterIsWhatATopicHasBeforeItsStreamsName() throws Unusable {
    assertThat(
            found(
                """
                'a.Edit-2': {'topics': ['eqiad.a.Edit-2', 'codfw.a.Edit-2'], 'canary_events_enabled': true},
                'eventlogging_Old': {},
                'b': {'topic_prefixes': ['ulsfo.']},
                'c': {'topics': ['eqiad.other', 'legacy.other']}\
                """))
        .containsExactly(
            "a_edit_2 {codfw.a.Edit-2=codfw, eqiad.a.Edit-2=eqiad} canaries",
            "eventlogging_old {eventlogging_Old=}",
            "b {ulsfo.b=ulsfo}",
            "c {eqiad.other=eqiad, legacy.other=}");
  }

  @Test
  void aPatternGivesEachStreamThatHasNoEntryATableAndNoCanaries() throws Unusable {
    assertThat(
            found(
                """
                '/^job[.].+/': {'topics': ['/^(eqiad[.]|codfw[.])job[.].+/'], 'canary_events_enabled': true},
                'job.own': {'topics': ['eqiad.job.own']}\
                """,
                "eqiad.job.own",
                "eqiad.job.mail",
                "codfw.job.mail",
                "codfw.job.purge",
                "eqiad.other"))
        .containsExactly(
            "job_own {eqiad.job.own=eqiad}",
            "job_mail {codfw.job.mail=codfw, eqiad.job.mail=eqiad}",
            "job_purge {codfw.job.purge=codfw}");
  }

  @Test
  void aSelectorPicksByNameByPatternOrByAllOfSomeSettings() throws Unusable {
    Selector selector =
        new Selector(
            List.of(NamePattern.of("a"), NamePattern.of("/^b/")),
            List.of(Map.of("consumers.lake.enabled", "true", "tier", "1")));
    String streams =
        """
        'a': {}, 'aa': {}, 'bb': {}, 'cb': {'tier': 1},
        'd': {'tier': 1, 'consumers': {'lake': {'enabled': true}}}\
        """;
    assertThat(
            config(streams).streams(Set.of()).stream()
                .filter(selector::picks)
                .map(ConfiguredStream::name))
        .containsExactly("a", "bb", "d");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'a': {'topics': 'a'}                   | in the stream "a", topics is not a list of strings
          'a': {'topics': []}                    | the list of topics is empty
          'a': {'topics': ['a b']}               | "a b" cannot be a topic's name
          'a': {'canary_events_enabled': 'yes'}  | canary_events_enabled is not true or false
          '/(/': {}                              | /(/ is not a pattern
          'a': {}, 'a': {}                       | Duplicate field
          'a': {                                 | its JSON is broken in line 1
          """)
  void aMistakeIsNamed(String streams, String reason) {
    assertThatThrownBy(() -> config(streams))
        .isInstanceOf(Unusable.class)
        .hasMessageContaining(reason);
  }

  @Test
  void filesAsEditorsSaveThemReadAlike() throws Unusable {
    JsonNode expected = Documents.parse("{\"streams\": {\"é\": {}}}".getBytes(UTF_8));
    for (String text :
        List.of("\uFEFF{\r\n\t\"streams\": {\"é\": {}}}\r\n", "\uFEFFstreams:\r\n  é: {}")) {
      assertThat(Documents.parse(text.getBytes(UTF_8))).isEqualTo(expected);
      assertThat(Documents.parse(text.getBytes(StandardCharsets.UTF_16LE))).isEqualTo(expected);
    }
  }

  @Test
  void aDocumentThatWouldFillTheHeapOrTheStackIsRefused() {
    StringBuilder aliases = new StringBuilder("a0: &a0 [x, x, x]\n");
    for (int i = 1; i < 15; i++) {
      aliases.append("a%d: &a%1$d [*a%d, *a%2$d, *a%2$d]\n".formatted(i, i - 1));
    }
    for (String text :
        List.of(
            aliases.toString(),
            "a: " + "[".repeat(10_000),
            "{\"a\": " + "[".repeat(10_000),
            "a: &a [*a]",
            "")) {
      assertThatThrownBy(() -> Documents.parse(text.getBytes(UTF_8))).isInstanceOf(Unusable.class);
    }
  }

  @Test
  void aUrlGivesItsBodyOrNothingOrAReason() throws Exception {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getAllByName("127.0.0.1")[0], 0), 0);
    server.createContext(
        "/",
        exchange -> {
          String[] path = exchange.getRequestURI().getPath().split("/", -1);
          exchange.sendResponseHeaders(Integer.parseInt(path[1]), 0);
          exchange.getResponseBody().write(new byte[Integer.parseInt(path[2])]);
          exchange.close();
        });
    server.start();
    URI base = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
    try {
      assertThat(new Fetcher().read(base.resolve("/200/3"))).hasSize(3);
      assertThat(new Fetcher().read(base.resolve("/404/3"))).isNull();
      assertThatThrownBy(() -> new Fetcher().read(base.resolve("/503/3")))
          .hasMessageContaining("HTTP 503");
      assertThatThrownBy(() -> new Fetcher().read(base.resolve("/200/5000000")))
          .hasMessageContaining("larger than 4 MiB");
    } finally {
      server.stop(0);
    }
    assertThat(Fetcher.show(base.resolve("/a?token=secret"))).endsWith("/a");
  }
}
