package io.millrace.job.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.connectors.row.ColumnSetting;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableSectionTest extends PipelineFiles {
  @Test
  void includeAndExcludeTakeAListOrOneName() {
    assertThat(feed("include: [no, 007]").include()).containsExactly("no", "007");
    assertThat(feed("include: []").include()).isEmpty();
    assertThat(feed("exclude: token").exclude()).containsExactly("token");
    assertThat(mistake(table("include: a", "exclude: b")))
        .startsWith("pipeline.yaml:8: table \"t\": include and exclude cannot both be given.");
  }

  @Test
  void readsColumnsInBothForms() {
    assertThat(
            feed(
                    "columns:",
                    "  price: Decimal(10, 2)",
                    "  at: {type: DateTime64(3), from: created, format: epoch-millis}",
                    "  twice: {type: Int64, expr: n * 2, default: -1}")
                .columns())
        .containsExactly(
            new ColumnSetting("price", "Decimal(10, 2)", null, null, null, null),
            new ColumnSetting("at", "DateTime64(3)", "created", null, null, "epoch-millis"),
            new ColumnSetting("twice", "Int64", null, "n * 2", -1L, null));
  }

  @Test
  void aDefaultLosesNoneOfItsText() {
    assertThat(feed("columns: {a: {default: [0, '0', 007, 1.50, true, '', ' x']}}").columns())
        .extracting(ColumnSetting::fallback)
        .containsExactly(List.of(0L, "0", "007", "1.50", true, "", " x"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[path, toStartOfInterval(ts, INTERVAL 1 day), id]",
        "[path, 'toStartOfInterval(ts, INTERVAL 1 day)', id]",
        "path, toStartOfInterval(ts, INTERVAL 1 day), id",
        "(path, toStartOfInterval(ts, INTERVAL 1 day), id)"
      })
  void orderByIsCutWhereClickHouseWouldCutIt(String written) {
    assertThat(feed("order-by: " + written).layout().orderBy())
        .containsExactly("path", "toStartOfInterval(ts, INTERVAL 1 day)", "id");
  }

  @Test
  void aBracketOrCommaInSqlQuotesIsText() {
    assertThat(feed("order-by: [\"concat(a, '),')\", '`x,y`']").layout().orderBy())
        .containsExactly("concat(a, '),')", "`x,y`");
  }

  @Test
  void partitionByIsOneExpression() {
    assertThat(feed("partition-by: [site, toYear(at)]").layout().partitionBy())
        .isEqualTo("(site, toYear(at))");
    assertThat(feed("partition-by: (a + b) % (4)").layout().partitionBy())
        .isEqualTo("(a + b) % (4)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          columns: {a: Strng} | table "t", column "a": there is no type "Strng". Did you mean "String"?
          columns: {a: {type: Decimal(99)}} | Decimal(99) is not a type: a Decimal has a precision
          columns: {a: {type: Decimal(10, 2)}} | in quotes, as in "Decimal(10, 2)"
          columns: {a: {type: DateTime64(3, 'UTC')}} | Put double quotes around a value
          columns: {a: {type: UInt8, default: 300}} | the default 300 does not fit UInt8.
          columns: {a: {from: b, expr: c}} | from and expr cannot both be given.
          columns: {a: {defualt: 1}} | Did you mean "default"?
          columns: [a, b] | columns must be followed by
          order-by: [toDate(at, 'UTC'), id] | Put double quotes around a value
          order-by: [toDate(at, id] | the brackets of order-by do not match.
          order-by: a,, b | order-by has an empty part.
          order-by: [] | order-by is empty.
          filter: ! hidden | starts with ! as a tag. Put the value in quotes.
          filter: a ? b : c | put quotes around a value
          filter: [1] | filter takes one value.
          include: | include has no value.
          filter: '' | filter is empty.
          path: boards | Its keys are: hierarchy, owners, column.
          """)
  void aMistakeHasItsLineAndRemedy(String setting, String explanation) {
    assertThat(mistake(table(setting))).startsWith("pipeline.yaml:7: ").contains(explanation);
  }
}
