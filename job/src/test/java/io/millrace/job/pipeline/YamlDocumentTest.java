package io.millrace.job.pipeline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.millrace.connectors.postgres.feed.Feed;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class YamlDocumentTest extends PipelineFiles {
  private static final String FILE = table("exclude: [café]", "filter: n > 1");

  @Test
  void readsTheFileAsEditorsSaveIt() {
    for (Pipeline pipeline :
        List.of(
            read(FILE.replace("\n", "\r\n")),
            read("\uFEFF" + FILE),
            read(FILE.replace("\n", "  \n\n")),
            read("---\n" + FILE.strip()),
            read(FILE.getBytes(UTF_16)))) {
      assertThat(pipeline.feeds())
          .extracting(Feed::exclude, Feed::filter)
          .containsExactly(tuple(List.of("café"), "n > 1"));
    }
  }

  @Test
  void anEntrysOwnKeysBeatMergedOnesAndEarlierMergesBeatLater() {
    String file =
        HEAD
            + """
            x-common: &common {postgres: common, exclude: &hidden [token], filter: a}
            tables:
              first: &first {<<: *common, filter: b}
              second: {postgres: own, <<: [*first, *common]}
              third: {postgres: third, include: *hidden}
            """;

    assertThat(read(file).feeds())
        .extracting(feed -> feed.source().name(), Feed::filter, Feed::exclude, Feed::include)
        .containsExactly(
            tuple("common", "b", List.of("token"), null),
            tuple("own", "b", List.of("token"), null),
            tuple("third", null, List.of(), List.of("token")));
  }

  @Test
  void thousandsOfTablesMayShareAnAnchor() {
    StringBuilder file = new StringBuilder(HEAD + "x-a: &a {exclude: token}\ntables:\n");
    for (int i = 0; i < 2000; i++) {
      file.append("  t%d: {<<: *a, postgres: t%<d}\n".formatted(i));
    }
    assertThat(read(file.toString()).feeds()).hasSize(2000);
  }

  @Test
  void explainsBrokenYamlAtItsLine() {
    assertThat(mistake(FILE.replace("    filter", "\tfilter")))
        .isEqualTo("pipeline.yaml:8: YAML does not allow a tab here. Use spaces.");
    assertThat(mistake(FILE.replace("name: ", "name:\u00A0")))
        .startsWith("pipeline.yaml:1: there is a no-break space");
    assertThat(mistake(table("filter:n", "exclude: a")))
        .startsWith("pipeline.yaml:7: this line is not `key: value`.");
    assertThat(mistake(table("filter: 'n", "exclude: a"))).startsWith("pipeline.yaml:7: a quote");
    assertThat(mistake(table("exclude: [a", "filter: n"))).startsWith("pipeline.yaml:7: the [ ]");
    assertThat(mistake(table("exclude: *nothing"))).startsWith("pipeline.yaml:7: this alias");
    assertThat(mistake(FILE + "---\nname: b"))
        .startsWith("pipeline.yaml:9: a second YAML document");
    assertThat(mistake(table("postgres: again"))).contains("already given on line 6");
  }

  @Test
  void explainsWhatIsNoPipelineFile() {
    assertThat(mistake("# nothing\n")).startsWith("pipeline.yaml: it is empty.");
    assertThat(mistake("- a\n")).contains("Its keys are: name");
    assertThatThrownBy(() -> read(FILE.getBytes(ISO_8859_1)))
        .hasMessageEndingWith("Save it as UTF-8.");
    assertThatThrownBy(() -> PipelineFile.read(dir.resolve("none.yaml"), Map.of()))
        .hasMessageContaining("none.yaml: there is no such file.");
    assertThatThrownBy(() -> PipelineFile.read(dir, Map.of())).isInstanceOf(PipelineError.class);
  }

  @Test
  void refusesWhatIsPastItsLimits() {
    assertThat(mistake(FILE + "#".repeat(1 << 20))).contains("larger than 1 MiB");
    assertThat(mistake("name: " + "[".repeat(100_000))).contains("more than 32 deep");
    assertThat(mistake(FILE + "x-a: &a {<<: *a}")).contains("an alias of itself");

    StringBuilder doubling = new StringBuilder(FILE + "x-0: &a0 [some, text]\n");
    for (int i = 1; i < 28; i++) {
      doubling.append("x-%1$d: &a%1$d [*a%2$d, *a%2$d]\n".formatted(i, i - 1));
    }
    assertThat(mistake(doubling.toString())).contains("larger than 8 MiB");
  }
}
