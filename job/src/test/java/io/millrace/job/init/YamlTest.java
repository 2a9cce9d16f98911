package io.millrace.job.init;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.postgres.feed.Feed;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class YamlTest {
  private static final List<String> PIECES =
      List.of(
          "a", "null", "é", "🙂", "\"", "'", "\\", "\n", "\t", "\033[2J", "\u202e", ": ", " #",
          "${HOME}", "$", "{", "]", ",", "~", "&", "!", "- ");

  @Property(seed = "9", tries = 300)
  void anyNameIsReadBackAsItWasWritten(@ForAll Random random) throws IOException {
    String name =
        random
            .ints(1 + random.nextInt(4), 0, PIECES.size())
            .mapToObj(PIECES::get)
            .collect(joining("", "x", "x"));
    Head head = new Head(Path.of("p.yaml"), Map.of());
    head.clickHouse("http://ch", null, "d");
    head.postgres("postgres://pg/d", "u");

    Feed feed =
        head.read(
                List.of(
                    "tables:",
                    "  "
                        + Yaml.key(name)
                        + ": {postgres: t, exclude: "
                        + Yaml.list(List.of(name))
                        + "} "
                        + Yaml.comment(name)))
            .feeds()
            .get(0);

    assertThat(feed.table()).isEqualTo(name);
    assertThat(feed.exclude()).containsExactly(name);
  }
}
