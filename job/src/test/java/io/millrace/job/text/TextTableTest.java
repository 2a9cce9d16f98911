package io.millrace.job.text;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TextTableTest {
  @Test
  void aColumnIsAsWideAsItsWidestCellOnceThatIsEscaped() {
    TextTable table = new TextTable().words("NAME").figures("ROWS").words("NOTE");
    table.add("a\033%s", 7, "");
    table.add("b", 123_456, "late");

    assertThat(table.lines())
        .containsExactly(
            "NAME         ROWS  NOTE", "a\\u001b%s       7", "b          123456  late");
  }
}
