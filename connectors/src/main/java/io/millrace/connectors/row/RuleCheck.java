package io.millrace.connectors.row;

import io.millrace.connectors.row.type.ArrayType;
import io.millrace.connectors.row.type.BoolType;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import io.millrace.connectors.row.type.DecimalType;
import io.millrace.connectors.row.type.FloatType;
import io.millrace.connectors.row.type.IntegerType;
import io.millrace.connectors.row.type.Names;
import io.millrace.connectors.row.type.StringType;
import io.millrace.connectors.row.type.TimeType;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** Holds a table's key and rule against its mode and the types of its columns. */
final class RuleCheck {
  private final TableDefinition table;
  private final Mode mode;
  private final Rule rule;

  private RuleCheck(TableDefinition table) {
    this.table = table;
    this.mode = table.layout().mode();
    this.rule = table.layout().ruleOrPlain();
  }

  static void check(TableDefinition table) {
    RuleCheck check = new RuleCheck(table);
    check.key();
    check.ttl();
    check.compare();
    check.deleteColumn();
    check.rule.merge().forEach(check::merge);
  }

  private void key() {
    List<String> key = table.key();
    if (!key.isEmpty() && mode == Mode.APPEND) {
      throw bad(
          "key",
          "an append table keeps every record, and has no key. Remove the key, or add mode: dedup or mode: upsert.");
    }
    if (key.isEmpty() && (mode == Mode.DEDUP || mode == Mode.UPSERT)) {
      throw bad(
          "key",
          "mode: "
              + spelling(mode)
              + " needs a key. Add key: [the columns that identify a record].");
    }
    if (Set.copyOf(key).size() < key.size()) {
      throw bad("key", "the key " + key + " names a column twice. Name each once.");
    }
    key.forEach(column -> typeOf("key", column));
    if (rule.hash() != Rule.Hash.NONE && mode != Mode.UPSERT) {
      needs("hash", Mode.DEDUP);
    }
  }

  private void ttl() {
    Long ttl = rule.ttlMillis();
    String column = rule.timeColumn();
    if (ttl == null && column == null) {
      return;
    }
    needs(ttl == null ? "time-column" : "ttl", Mode.DEDUP);
    if (ttl == null) {
      throw bad("time-column", "time-column only serves a ttl. Add a ttl, or remove time-column.");
    }
    if (column == null) {
      throw bad("ttl", "a ttl is measured in the records' own time. Add a time-column.");
    }
    if (ttl <= 0) {
      throw bad("ttl", "the ttl is not above zero. Give a duration such as 7d.");
    }
    expect(
        "time-column",
        column,
        type -> type instanceof TimeType,
        "a date or time that is not Nullable");
  }

  private void compare() {
    String column = rule.compare();
    if (column != null) {
      needs("compare", Mode.UPSERT);
      expect(
          "compare", column, RuleCheck::isOrdered, "a number, time or String that is not Nullable");
      refuseKey("compare", column);
    }
  }

  private void deleteColumn() {
    String column = rule.deleteColumn();
    if (column != null) {
      needs("delete-column", Mode.UPSERT);
      expect("delete-column", column, type -> type.notNull() instanceof BoolType, "a Bool");
      refuseKey("delete-column", column);
    }
  }

  private void merge(String column, Rule.Merge strategy) {
    needs("merge", Mode.UPSERT);
    refuseKey("merge", column);
    if (column.equals(rule.compare()) || column.equals(rule.deleteColumn())) {
      throw bad(
          "merge",
          "\""
              + column
              + "\" decides which record wins, and cannot be merged. Remove it from merge.");
    }
    String purpose = " for " + spelling(strategy);
    switch (strategy) {
      case INCREMENT ->
          expect("merge", column, type -> isNumber(type.notNull()), "a number" + purpose);
      case MAX, MIN ->
          expect(
              "merge",
              column,
              type -> isOrdered(type.notNull()),
              "a number, time or String" + purpose);
      case APPEND, UNION ->
          expect("merge", column, type -> type instanceof ArrayType, "an Array" + purpose);
      case OVERWRITE, FORCE_OVERWRITE, IGNORE -> typeOf("merge", column);
    }
  }

  private static boolean isNumber(ColumnType type) {
    return type instanceof IntegerType || type instanceof FloatType || type instanceof DecimalType;
  }

  private static boolean isOrdered(ColumnType type) {
    return isNumber(type) || type instanceof TimeType || type instanceof StringType;
  }

  private void needs(String setting, Mode needed) {
    if (mode != needed) {
      throw bad(
          setting,
          "%s has no meaning with mode: %s. Remove it, or use mode: %s."
              .formatted(setting, spelling(mode), spelling(needed)));
    }
  }

  private void refuseKey(String setting, String column) {
    if (table.key().contains(column)) {
      throw bad(
          setting,
          "%s names \"%s\", which is in the key and so never changes. Name another column."
              .formatted(setting, column));
    }
  }

  private void expect(String setting, String column, Predicate<ColumnType> fits, String needed) {
    ColumnType type = typeOf(setting, column);
    if (!fits.test(type)) {
      throw bad(
          setting,
          "%s needs %s, and \"%s\" is %s. Name another column, or change its type."
              .formatted(setting, needed, column, type));
    }
  }

  private ColumnType typeOf(String setting, String name) {
    for (Column column : table.columns()) {
      if (column.name().equals(name)) {
        return ColumnTypes.parse(column.type());
      }
    }
    List<String> names = table.columns().stream().map(Column::name).toList();
    throw bad(
        setting,
        "%s names \"%s\", which is not among the table's columns. %s"
            .formatted(setting, name, Names.suggest(name, names)));
  }

  private static String spelling(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }

  private BadSetting bad(String setting, String problem) {
    return new BadSetting(table.name(), setting, problem);
  }
}
