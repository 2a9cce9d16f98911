package io.millrace.connectors.row;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RowsBuilderTest {
  private static final Table TABLE =
      Table.of(
          new TableDefinition(
              "t", List.of(new Column("id", "Int64")), List.of("id"), Layout.of(Mode.MIRROR)));

  private static void begin(RowsBuilder rows, long id) {
    rows.beginRow(id);
    rows.out().putLong(id);
  }

  private static Rows rowsOf(List<Long> ids) {
    RowsBuilder rows = new RowsBuilder(TABLE);
    for (long id : ids) {
      begin(rows, id);
      rows.end();
    }
    return rows.build(0);
  }

  @Test
  void copiedAndWrittenRowsKeepTheirOrderAndNoLaterRowChangesThem() {
    Random random = new Random(1);
    RowsBuilder builder = new RowsBuilder(TABLE);
    IdentityHashMap<Rows, List<Long>> built = new IdentityHashMap<>();
    for (int round = 0; round < 1_000; round++) {
      List<Long> expected = new ArrayList<>();
      for (int runs = random.nextInt(3); runs > 0; runs--) {
        Rows run = rowsOf(random.longs(random.nextInt(5)).boxed().toList());
        for (int row = 0; row < run.size(); row = run.end(row)) {
          int choice = random.nextInt(10);
          if (choice == 0) {
            begin(builder, round);
            builder.end();
            expected.add((long) round);
          } else if (choice == 1) {
            begin(builder, -1);
            builder.abandon();
          }
          if (choice != 2) {
            builder.copy(run, row);
            expected.add(run.version(row));
          }
        }
      }
      built.put(builder.build(0), expected);
    }
    built.forEach((rows, ids) -> {
      assertThat(rows.count()).isEqualTo(ids.size());
      assertThat(rows.data()).isEqualTo(rowsOf(ids).data());
    });
  }

  @Test
  void aWholeRunCountsTowardsFullAndIsNotCopied() {
    Rows run = rowsOf(Collections.nCopies(RowsBuilder.FULL / 16, 1L));
    RowsBuilder builder = new RowsBuilder(TABLE);
    for (int row = 0; row < run.size(); row = run.end(row)) {
      builder.copy(run, row);
    }
    assertThat(builder.isFull()).isTrue();
    assertThat(builder.build(0).data()).isSameAs(run.data());
  }
}
