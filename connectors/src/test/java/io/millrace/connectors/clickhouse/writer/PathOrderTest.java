package io.millrace.connectors.clickhouse.writer;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Layout;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.RowsBuilder;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.TableDefinition;
import io.millrace.connectors.row.type.ColumnTypes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PathOrderTest {
  private static final Table TABLE =
      Table.of(
          new TableDefinition(
              "t", List.of(new Column("id", "Int64")), List.of("id"), Layout.of(Mode.MIRROR)));

  @Test
  void rowsComeInTheOrderOfTheirPathsFirstCharactersAndOtherwiseAsTheyCame() {
    Random random = new Random(1);
    PathOrder order = new PathOrder(TABLE);
    for (int block = 0; block < 2; block++) {
      List<Map.Entry<String, Long>> given = new ArrayList<>();
      RowsBuilder rows = new RowsBuilder(TABLE);
      for (long version = 0; version < 20_000; version++) {
        String path =
            random.ints(random.nextInt(40), -1, 2).mapToObj(id -> id * 90 + "/").collect(joining());
        given.add(Map.entry(path, version));
        rows.beginRow(version);
        rows.out().putString(path);
        rows.end();
        if (version % 1000 == 999) {
          rows.drainTo(order::add);
        }
      }

      List<Map.Entry<String, Long>> taken = new ArrayList<>();
      order.drainTo((some, starts) -> {
        for (int row : starts) {
          taken.add(
              Map.entry(
                  (String) ColumnTypes.parse("String").read(some.data(), some.values(row)),
                  some.version(row)));
        }
      });
      given.sort(
          Map.Entry.comparingByKey(
              Comparator.comparing(
                  path -> path.substring(0, Math.min(path.length(), PathOrder.CHARACTERS)))));
      assertThat(taken).isEqualTo(given);
    }
  }
}
