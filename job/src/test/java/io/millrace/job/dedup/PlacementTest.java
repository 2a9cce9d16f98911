package io.millrace.job.dedup;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.PathColumn;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.TableDefinition;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacementTest {
  /** A path can change under a key even if the owner is in it, and tombstones do not move. */
  @ParameterizedTest
  @CsvSource({
    "board, id,       ,           false",
    "board, id,       id % 4,     false",
    "board, board id, ,           true",
    "board, id,       board,      true",
    "board, path id,  ,           true",
    "id,    id,       ,           false",
    "id,    path id,  ,           true",
    "id,    id,       CRC32(path), true"
  })
  void aTableGoesThroughLastWinsJustWhenAKeyCanStandInTwoPlaces(
      String owner, String orderBy, String partitionBy, boolean takes) {
    PathColumn path = new PathColumn("path", List.of(new PathColumn.Owner(owner, "hierarchies/h")));
    TableDefinition table =
        new TableDefinition(
            "posts",
            List.of(new Column("id", "Int64"), new Column("board", "Int64")),
            List.of("id"),
            new Layout(Mode.MIRROR, List.of(orderBy.split(" ")), partitionBy, path));

    assertThat(WinnersOperator.takes(Table.of(table))).isEqualTo(takes);
  }
}
