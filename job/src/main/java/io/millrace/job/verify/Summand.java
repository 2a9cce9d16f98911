package io.millrace.job.verify;

import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.postgres.catalog.SourceType;
import io.millrace.connectors.row.type.ArrayType;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.DecimalType;
import io.millrace.connectors.row.type.IntegerType;
import io.millrace.connectors.row.type.StringType;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A field as an integer or NULL, in the SQL of each server. Equal integers must mean equal values,
 * but for chance. The reverse only saves time: for a rare substitute they may differ, and its
 * bucket is then compared row by row.
 */
record Summand(String source, String copy) {
  /** The fast way is exact while a double holds the microseconds. */
  private static final String MICROS =
      """
      case when %1$s between '1900-01-01' and '2100-01-01' then (date_part('epoch', %1$s) * 1e6::float8)::int8
           when %1$s is not null
           then (extract(epoch from least(greatest(%1$s, '1900-01-01'), '2299-12-31 23:59:59.999999')) * 1e6)::int8 end\
      """;

  private static final String DAYS =
      "(date_smaller(date_larger(%s, '1900-01-01'), '2299-12-31') - date '1970-01-01')";

  /** Empty if only Flink can compare the field. */
  static Optional<Summand> of(Field field, Digest digest) {
    String copy = CopySql.column(field);
    if (field.origin() instanceof Field.Located located) {
      return Optional.of(new Summand(SourceSql.path(located, digest::ofText), digest.ofCopy(copy)));
    }
    if (field.origin() instanceof Field.Blanked) {
      String filled = field.type() instanceof ArrayType ? "notEmpty(%s)" : "isNotNull(%s)";
      return Optional.of(new Summand("0", filled.formatted(copy)));
    }
    Optional<String> integer = integer(field);
    if (integer.isPresent()) {
      return Optional.of(new Summand(integer.get(), copy));
    }
    if (field.origin() instanceof Field.Copied copied && field.fallback() == null) {
      return Optional.ofNullable(
          field.type() instanceof ArrayType array
              ? array(copied.column(), array.element().notNull(), copy, digest)
              : scalar(copied.column(), field.type().notNull(), copy, digest));
    }
    return Optional.empty();
  }

  /** PostgreSQL's SQL for the field, if it is an integer on both sides. */
  static Optional<String> integer(Field field) {
    if (!(field.origin() instanceof Field.Copied copied)
        || !(field.type().notNull() instanceof IntegerType)
        || !copied.column().type().name().matches("int[248]|oid")) {
      return Optional.empty();
    }
    String value = SourceSql.column(copied.column()) + "::int8";
    if (field.fallback() == null) {
      return Optional.of(value);
    }
    Bytes fallback = new Bytes(Long.BYTES);
    field.type().write(fallback, field.fallback());
    return Optional.of("coalesce(%s, %s)".formatted(value, field.type().read(fallback.array(), 0)));
  }

  private static @Nullable Summand scalar(
      SourceColumn column, ColumnType type, String copy, Digest digest) {
    String source = SourceSql.column(column);
    String from = column.type().name();
    if (type instanceof StringType) {
      return from.equals("bytea")
          ? digest.ofBytes(source, copy)
          : digest.ofText(SourceSql.text(column), copy);
    }
    if (type instanceof DecimalType && from.equals("numeric")) {
      return digest.ofText("trim_scale(" + source + ")::text", "toString(" + copy + ")");
    }
    return switch (from + " " + type.name()) {
      case "bool Bool" -> new Summand(source + "::int4", copy);
      case "uuid UUID" -> digest.ofText(source + "::text", "toString(" + copy + ")");
      case "date Date32" -> new Summand(DAYS.formatted(source), "toInt32(" + copy + ")");
      case "timestamp DateTime64(6, 'UTC')", "timestamptz DateTime64(6, 'UTC')" ->
          new Summand(MICROS.formatted(source), "toUnixTimestamp64Micro(" + copy + ")");
      case "float4 Float32", "float8 Float64" ->
          digest.ofBytes(
              from + "send(" + source + ")", "reverse(reinterpretAsFixedString(" + copy + "))");
      default -> null;
    };
  }

  private static @Nullable Summand array(
      SourceColumn column, ColumnType to, String copy, Digest digest) {
    SourceType from = column.type().element();
    if (from == null
        || !(from.name() + " " + to.name())
            .matches("int[248] Int\\d+|(text|varchar|enum) String|uuid UUID")) {
      return null;
    }
    return digest.ofText(
        "concat(coalesce(cardinality(%1$s), 0), ' ', array_to_string(%1$s, chr(31), chr(30)))"
            .formatted(SourceSql.column(column)),
        "concat(toString(length(%1$s)), ' ', arrayStringConcat(arrayMap(e -> ifNull(toString(e), char(30)), %1$s), char(31)))"
            .formatted(copy));
  }
}
