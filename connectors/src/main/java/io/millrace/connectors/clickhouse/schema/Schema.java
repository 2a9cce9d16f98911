package io.millrace.connectors.clickhouse.schema;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.ClickHouseSql;
import io.millrace.connectors.clickhouse.server.Failure;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.row.BadSetting;
import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Mode;
import io.millrace.connectors.row.TableDefinition;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds what would make ClickHouse's table fit a definition, or why nothing would. It looks the
 * table up once, when it is made.
 */
public final class Schema {

  private static final List<String> FIXED_SETTINGS =
      List.of("index_granularity", "index_granularity_bytes", "enable_mixed_granularity_parts");

  private final ClickHouse clickhouse;
  private final ClickHouseSql sql;
  private final TableDefinition table;
  private final @Nullable Existing existing;

  private record Existing(
      String engine, String sortKey, String partitionKey, String comment, long rows) {
    String storage() {
      Matcher end = Pattern.compile(" Storage \\p{XDigit}+\\.$").matcher(comment);
      return end.find() ? end.group() : "";
    }

    boolean isOurs() {
      return comment.startsWith(ClickHouseSql.MADE_BY);
    }
  }

  public Schema(ClickHouse clickhouse, TableDefinition table) throws SQLException {
    this.clickhouse = clickhouse;
    this.sql = clickhouse.sql();
    this.table = table;
    this.existing =
        clickhouse
            .query(
                sql.existingTable(table.name()),
                row ->
                    new Existing(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        row.getLong(5)))
            .stream()
            .findAny()
            .orElse(null);
  }

  public boolean exists() {
    return existing != null;
  }

  public boolean hasRows() {
    return existing != null && existing.rows() > 0;
  }

  /** Refuses a table that holds rows which this pipeline did not write. */
  public void checkOwner(Ledger ledger, String pipeline) {
    if (ClickHouseSql.isShared(table.name()) || ledger.of(pipeline).containsKey(table.name())) {
      return;
    }
    if (hasRows()) {
      String writer =
          ledger.rows().stream()
              .filter(row -> row.table().equals(table.name()))
              .map(row -> "the pipeline \"" + row.pipeline() + "\"")
              .findAny()
              .orElse("something else");
      throw refuse("", "ClickHouse already has this table, with rows that " + writer + " wrote");
    }
  }

  /** The statements that make the table fit. Finding them changes nothing. */
  public List<String> statements() throws SQLException {
    return statements(List.of());
  }

  /** The same, with what the stored rows hold in the columns that are new. */
  public List<String> statements(List<Element.Initial> initials) throws SQLException {
    List<Column> wanted = columnsAsSpelt();
    if (existing == null) {
      if (!table.visibleNames().containsAll(table.sortKey())) {
        judgeExpressions("order-by", ClickHouseSql.sortKey(table));
      }
      judgeExpressions("partition-by", ClickHouseSql.partitionKey(table));
      return List.of(sql.createTable(table));
    }
    compareKeys(existing);
    List<String> statements = compareColumns(existing, wanted, initials);
    if (existing.isOurs() && !existing.storage().equals(ClickHouseSql.storageComment(table))) {
      statements.addAll(sql.alterStorage(table, existing.engine()));
    } else if (!existing.isOurs() && table.layout().storage() != null) {
      throw refuse(
          "",
          "Millrace did not make this table, so it will not change its codecs, indexes, settings or retention");
    }
    return statements;
  }

  /** ClickHouse is asked only if a type is new to this connection. */
  private List<Column> columnsAsSpelt() throws SQLException {
    Map<String, String> spellings = clickhouse.typeSpellings();
    List<Column> columns = ClickHouseSql.allColumns(table);
    if (!columns.stream().map(Column::type).allMatch(spellings::containsKey)) {
      Map<String, String> spelt = new HashMap<>();
      judge(
          "columns",
          sql.describeColumns(table),
          row -> spelt.put(row.getString(1), row.getString(2)) == null);
      columns.forEach(
          column -> spellings.put(column.type(), requireNonNull(spelt.get(column.name()))));
    }
    return columns.stream()
        .map(column -> new Column(column.name(), requireNonNull(spellings.get(column.type()))))
        .toList();
  }

  /**
   * Has ClickHouse judge the whole definition, on a temporary table. A definition that it refuses
   * later would be in a checkpoint by then. A user without the right to make one goes without.
   */
  public void rehearse() throws SQLException {
    try {
      clickhouse.executeLong(
          sql.rehearseTable(table),
          Map.of("session_id", UUID.randomUUID().toString(), "close_session", "1"));
    } catch (SQLException e) {
      Failure failure = Failure.of(e);
      if (failure.isPassing()) {
        throw e;
      }
      if (!failure.isNotGranted()) {
        throw new BadSetting(
            table.name(),
            "",
            "ClickHouse refuses its definition: %s. Correct it.".formatted(failure.reason()));
      }
    }
    for (String fixed : FIXED_SETTINGS) {
      String wanted = table.layout().storageOrPlain().settings().get(fixed);
      if (existing != null
          && wanted != null
          && !(existing.engine().replace("'", "") + ",")
              .contains(" " + fixed + " = " + wanted + ",")) {
        throw refuse("settings", fixed + " cannot change once a table exists");
      }
    }
  }

  private void judgeExpressions(String setting, String expressions) throws SQLException {
    if (!expressions.isEmpty()) {
      judge(setting, sql.describeExpressions(table, expressions), row -> true);
    }
  }

  /** Lets ClickHouse itself judge what the user wrote in its language. */
  private <T> List<T> judge(String setting, String query, ClickHouse.RowReader<T> reader)
      throws SQLException {
    try {
      return clickhouse.query(query, reader);
    } catch (SQLException e) {
      Failure failure = Failure.of(e);
      if (failure.isPassing()) {
        throw e;
      }
      String reason = failure.reason().replaceAll("\\.? [Ii]n scope SELECT .*?'\\)", "");
      throw new BadSetting(
          table.name(),
          setting,
          "ClickHouse refuses %s: %s. Correct it.".formatted(setting, reason));
    }
  }

  private void compareKeys(Existing existing) throws SQLException {
    String engine =
        existing.engine().replaceFirst(" (PARTITION BY|PRIMARY KEY|ORDER BY|TTL|SETTINGS) .*", "");
    // Millrace takes quorum writes just if there is a cluster. ClickHouse Cloud always does.
    if (!ClickHouseSql.withoutReplication(engine).equals(ClickHouseSql.engine(table))
        || (!engine.startsWith("Shared")
            && engine.startsWith("Replicated") != sql.isReplicated())) {
      throw differs("", "engine", engine, sql.engine(ClickHouseSql.engine(table)));
    }
    if (existing.comment().equals(ClickHouseSql.comment(table) + existing.storage())) {
      return;
    }
    if (existing.isOurs() && !existing.comment().startsWith(ClickHouseSql.identity(table))) {
      throw refuse(
          "",
          "its key, mode and rule cannot change. ClickHouse has a \"%s\", and the pipeline asks for a \"%s\""
              .formatted(
                  existing.comment().replaceFirst(" Sorted by .*", ""),
                  ClickHouseSql.identity(table)));
    }
    compareKey("order-by", "sort key", existing.sortKey(), ClickHouseSql.sortKey(table));
    compareKey(
        "partition-by",
        "partition key",
        existing.partitionKey(),
        ClickHouseSql.partitionKey(table));
  }

  private void compareKey(String setting, String what, String has, String wanted)
      throws SQLException {
    if (!judge(setting, sql.sameExpressions(has, wanted), row -> row.getInt(1) == 1).get(0)) {
      throw differs(setting, what, "(" + has + ")", "(" + wanted + ")");
    }
  }

  private List<String> compareColumns(
      Existing existing, List<Column> wanted, List<Element.Initial> initials) throws SQLException {
    Map<String, String> types = new HashMap<>();
    clickhouse
        .query(
            sql.existingColumns(table.name()),
            row -> new Column(row.getString(1), row.getString(2)))
        .forEach(column -> types.put(column.name(), column.type()));
    Set<String> fixed = table.readBySortKey();
    fixed.addAll(table.readByPartitionKey());
    List<String> statements = new ArrayList<>();
    String previous = Column.DELETED;
    for (Column column : wanted) {
      String has = types.get(column.name());
      if (has == null) {
        Element.Initial initial =
            initials.stream()
                .filter(each -> each.column().equals(column.name()))
                .findAny()
                .orElse(new Element.Initial(column.name(), null, null));
        statements.add(sql.addColumn(table.name(), column, initial, previous));
      } else if (!has.equals(column.type())
          && !(existing.isOurs() && Widening.holds(has, column.type()))) {
        if (!existing.isOurs()
            || fixed.contains(column.name())
            || !Widening.converts(column.type(), has)) {
          throw differs(
              "columns", "type of the column \"" + column.name() + "\"", has, column.type());
        }
        statements.add(sql.modifyColumn(table.name(), column));
      }
      previous = column.name();
    }
    return statements;
  }

  private BadSetting differs(String setting, String what, String has, String wanted) {
    return refuse(
        setting,
        "in ClickHouse the %s is %s, and the pipeline needs %s".formatted(what, has, wanted));
  }

  private BadSetting refuse(String setting, String problem) {
    String wayOn =
        table.layout().mode() == Mode.MIRROR
            ? "To have it made afresh, drop it in ClickHouse, or rename it there to keep its rows."
            : "Give the table another name in the pipeline file.";
    return new BadSetting(table.name(), setting, problem + ". " + wayOn);
  }
}
