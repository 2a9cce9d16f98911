package io.millrace.job.alter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.clickhouse.server.Change;
import io.millrace.connectors.clickhouse.server.Rewrite;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AlterStatementTest {
  @Test
  void wordsAndCommasWithinQuotesOrBracketsSplitNothing() {
    AlterStatement parsed =
        AlterStatement.parse(
            "ALTER TABLE `a.b`.`t\\` (` (UPDATE  `x, y` = concat(a, ' WHERE \\') AS '), n = [1, 2] WHERE (b = ')') AND c)");

    assertThat(parsed)
        .isEqualTo(
            new AlterStatement(
                "a.b",
                "t` (",
                new Change.Update(
                    Map.of("x, y", "concat(a, ' WHERE \\') AS ')", "n", "[1, 2]"),
                    "(b = ')') AND c")));
  }

  @Test
  void aListOfAHundredThousandValuesIsRead() {
    String where = "email IN (" + "'someone@example.org', ".repeat(100_000) + "'')";

    assertThat(AlterStatement.parse("ALTER TABLE t (DELETE WHERE " + where + ")").change())
        .isEqualTo(new Change.Delete(where));
  }

  @Test
  void stagingNeedsRoomForAllThePartitionsThatItRewrites() {
    List<Stage.Task> tasks =
        List.of(
            new Stage.Task(new Rewrite.Found("1", 1, 0), 2_000_000),
            new Stage.Task(new Rewrite.Found("2", 1, 0), 3_000_000));

    Stager.requireRoom("t", tasks, 5_000_000);
    assertThatThrownBy(() -> Stager.requireRoom("t", tasks, 4_000_000))
        .hasMessageContainingAll("up to 5.0 MB", "4.0 MB free");
  }
}
