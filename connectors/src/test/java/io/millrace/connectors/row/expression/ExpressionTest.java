package io.millrace.connectors.row.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionTest {
  private static final Map<String, ColumnType> TYPES = new HashMap<>();
  private static final Map<String, Object> ROW = new HashMap<>();
  private static final Map<String, Object> NULLS = Map.of();

  static {
    column("action", "Nullable(Int16)", 5L);
    column("big", "UInt64", new BigDecimal("18446744073709551615"));
    column("odd", "Int64", 9007199254740993L);
    column("amount", "Nullable(Decimal(10, 2))", new BigDecimal("9.90"));
    column("ratio", "Nullable(Float64)", 0.5);
    column("nan", "Float64", Double.NaN);
    column("name", "Nullable(String)", "alice");
    column("flag", "Nullable(Bool)", true);
    column("at", "Nullable(DateTime64(6, 'UTC'))", Instant.parse("2024-03-01T10:00:00Z"));
    column("tags", "Array(Nullable(String))", Arrays.asList(null, "red", "blue"));
    column("prices", "Array(Decimal(5, 1))", List.of(new BigDecimal("1.0"), new BigDecimal("2.5")));
    column("type", "String", "Group");
    column("namespace", "String", "top");
    column("not an identifier", "String", "x");
  }

  private static void column(String name, String type, Object value) {
    TYPES.put(name, ColumnTypes.parse(type));
    ROW.put(name, value);
  }

  private static @Nullable Object[] values(Expression expression, Map<String, Object> row) {
    return expression.variables().stream().map(row::get).toArray();
  }

  private static boolean keeps(String filter, Map<String, Object> row) {
    Expression expression = Expression.compileFilter(filter, TYPES);
    return expression.test(values(expression, row));
  }

  private static @Nullable Object evaluate(String text, Map<String, Object> row) {
    Expression expression = Expression.compile(text, TYPES);
    return expression.evaluate(values(expression, row));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "action in [5, 6]",
        "action == 5.0 && action < 5.5 && action == 5u",
        "amount > 9 && amount < 10 && amount == 9.9 && amount in [1, 9.9]",
        "amount > action && ratio < amount && -amount < 0",
        "amount * 3 == 29.7 && int(amount) == 9 && string(amount) == '9.90'",
        "big > 9223372036854775807 && big == 18446744073709551615u",
        "odd > 9007199254740992.0",
        "nan != nan && !(nan < 1) && !(nan >= amount)",
        "action / 2 == 2 && action / 2.0 == 2.5 && double(action) / 2 == 2.5",
        "prices == [1, 2.5] && 1 in prices",
        "name.startsWith('a') && name.matches('^a.i') && size(name) == 5 && name < 'bob'",
        "name.upperAscii().substring(1, 3) == 'LI' && name.substring(3) == 'ce'",
        "strings.quote(name) == '\"alice\"'",
        "at > timestamp('2024-01-01T00:00:00Z') && at.getFullYear() == 2024",
        "at - duration('11h') < timestamp('2024-03-01T00:00:00Z')",
        "tags.exists(t, t.startsWith('r')) && !tags.all(t, t.endsWith('e'))",
        "tags.exists_one(name, name == 'red') && name == 'alice'",
        "tags.filter(t, t.contains('l')).map(t, t + '!') == ['blue!']",
        "[5, 0].exists(n, 10 / (action - n) == 2) && [[1], [2]].all(l, l.all(n, n < action))",
        "[{'k': size(name)}].map(m, m.k) == [5] && size(tags + tags) == 6",
        "type(amount) == double && type(name) == string && type(tags) == list",
        "type == 'Group' && namespace == 'top'",
        "{'alice': 1}[name] == 1 && name in {'alice': 1}",
        "action == 5 || 1 / (action - 5) > 0"
      })
  void holdsAndItsOppositeDoesNot(String filter) {
    assertThat(keeps(filter, ROW)).isTrue();
    assertThat(keeps("!(" + filter + ")", ROW)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"action", "amount", "ratio", "name", "flag", "at", "tags", "odd"})
  void anyColumnComparesWithNull(String column) {
    assertThat(keeps(column + " == null", NULLS)).isTrue();
    assertThat(keeps(column + " == null", ROW)).isFalse();
    assertThat(keeps("null != " + column, ROW)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "action < 1",
        "action <= 1",
        "1 > amount",
        "name >= ''",
        "at < timestamp('2024-01-01T00:00:00Z')",
        "action in [5, null]",
        "action == 0",
        "action + 1 > 0",
        "flag",
        "!flag",
        "flag && true",
        "name.startsWith('a')",
        "name.matches('a')",
        "!name.startsWith('a')",
        "!(name.startsWith('a') || flag)",
        "!(!(!(flag || false)))",
        "tags.exists(t, t == 'red')"
      })
  void nullDoesNotKeepTheRow(String filter) {
    assertThat(keeps(filter, NULLS)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "flag || true",
        "!(flag && false)",
        "action != 5",
        "!(action < 1)",
        "flag ? false : true"
      })
  void nullKeepsTheRowWhenTheRestDecides(String filter) {
    assertThat(keeps(filter, NULLS)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"action + 1", "-amount", "2 * ratio", "name + 'x'", "size(name)", "at.getHours()"})
  void aFunctionOfNullIsNull(String text) {
    assertThat(evaluate(text, NULLS)).isNull();
  }

  @Test
  void resultsAreWhatAColumnTakes() {
    assertThat(evaluate("action * 2", ROW)).isEqualTo(10L);
    assertThat(evaluate("action * ratio", ROW)).isEqualTo(2.5);
    assertThat(evaluate("amount + 0.1", ROW)).isEqualTo(new BigDecimal("10.00"));
    assertThat(evaluate("at + duration('1h')", ROW))
        .isEqualTo(Instant.parse("2024-03-01T11:00:00Z"));
    assertThat(evaluate("bytes(name)", ROW)).isEqualTo(new byte[] {'a', 'l', 'i', 'c', 'e'});
    assertThat(evaluate("tags", ROW)).isEqualTo(Arrays.asList(null, "red", "blue"));
    assertThat(evaluate("action > 9 ? name : null", ROW)).isNull();
    assertThat(evaluate("'a,b'.split(',')", ROW)).isEqualTo(List.of("a", "b"));
  }

  @Test
  void listsOnlyTheVariablesThatItReads() {
    assertThat(
            Expression.compile("tags.exists(name, name == type) && type != ''", TYPES).variables())
        .containsExactly("tags", "type");
  }

  @Test
  void readsADynamicRecord() {
    Map<String, @Nullable Object> user = new HashMap<>(Map.of("age", 41, "ids", List.of(1, 2)));
    user.put("nick", null);
    Expression filter =
        Expression.compileFilter(
            "record.user.age > 40.5 && record.user.nick == null && !has(record.bot)"
                + " && 2 in record['user'].ids && type(record.user.age) == int",
            TYPES,
            Set.of("record"));

    assertThat(filter.test(new Object[] {Map.of("user", user)})).isTrue();
    assertThatThrownBy(() -> filter.test(new Object[] {Map.of()}))
        .isInstanceOf(BadValue.class)
        .hasMessageContaining("user");
  }

  @Test
  void aDynamicFilterMustStillGiveABool() {
    Expression filter = Expression.compileFilter("record", TYPES, Set.of("record"));
    assertThatThrownBy(() -> filter.test(new Object[] {"yes"})).isInstanceOf(BadValue.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      value = {
        "acton == 1; there is no column \"acton\". Did you mean \"action\"?",
        "name == NULL; Did you mean \"null\"?",
        "action == 'five'; \"==\" does not take (number, string) (at character 8)",
        "action >; at character",
        "action in ['a']; \"in\" does not take (number, list(string))",
        "at > '2024-01-01'; \">\" does not take (timestamp, string)",
        "name.startswith('a'); there is no function \"startswith\". Did you mean \"startsWith\"?",
        "action + 1; a filter must give true or false, and this gives a number",
        "action = 5 AND flag; This is CEL, not SQL",
        "name.matches('['); the pattern is not RE2",
        "at > timestamp('yesterday'); it fails on any row"
      })
  void aMistakeIsExplainedInOneLine(String filter, String reason) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Expression.compileFilter(filter, TYPES))
        .withMessageContaining(reason)
        .withMessageNotContaining("\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "1 / (action - 5); zero",
        "amount / (action - 5); zero",
        "odd * odd; overflow",
        "int(big); too large",
        "int(name); alice"
      })
  void aFailureIsABadValue(String text, String reason) {
    assertThatThrownBy(() -> evaluate(text, ROW))
        .isInstanceOf(BadValue.class)
        .hasMessageContaining(reason);
  }

  @Test
  void refusesWhatIsTooLongOrTooDeep() {
    for (String text :
        List.of(
            "'" + "a".repeat(20_000) + "'",
            "(".repeat(200) + "1" + ")".repeat(200),
            "1" + "+1".repeat(5000))) {
      assertThatIllegalArgumentException().isThrownBy(() -> Expression.compile(text, TYPES));
    }
  }
}
