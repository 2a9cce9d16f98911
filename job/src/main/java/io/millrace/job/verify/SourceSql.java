package io.millrace.job.verify;

import static io.millrace.connectors.postgres.catalog.PostgresSql.quote;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.millrace.connectors.postgres.catalog.PostgresSql;
import io.millrace.connectors.postgres.catalog.SourceColumn;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** What verify asks of PostgreSQL. The source's row is always {@code t}. */
final class SourceSql {
  /** The text of a time depends on the zone, and the joins that give paths need memory. */
  static final String SESSION = "set timezone = 'UTC'; set work_mem = '64MB'";

  private static final int KEYS_IN_A_QUERY = 1000;
  private static final int FEWEST_BLOCKS_IN_A_RANGE = 1000;

  private SourceSql() {}

  static String column(SourceColumn column) {
    return "t." + quote(column.name());
  }

  /** The type's own text, which a cast does not always give. */
  static String text(SourceColumn column) {
    return column.type().name().matches("text|varchar")
        ? column(column) + "::text"
        : "case when num_nulls(%1$s) = 0 then concat(%1$s) end".formatted(column(column));
  }

  private static String literal(String text) {
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  /** A row's path in the given form, which its query's joins must have too. */
  static String path(Field.Located located, UnaryOperator<String> form) {
    StringJoiner choice = new StringJoiner(" ", "case ", " end");
    for (int i = 0; i < located.owners().size(); i++) {
      choice.add("when %s then o%s.path".formatted(located.owners().get(i).decides(), i));
    }
    return "coalesce(%s, %s)".formatted(choice, form.apply(Paths.NOWHERE));
  }

  private static String from(Subject subject, UnaryOperator<String> form) {
    StringBuilder from = new StringBuilder(PostgresSql.rowsOf(subject.source()) + " t");
    List<Field.Owner> owners = subject.path().map(Field.Located::owners).orElse(List.of());
    for (int i = 0; i < owners.size(); i++) {
      Field.Owner owner = owners.get(i);
      from.append(
          " left join (%1$s) o%2$s on o%2$s.id = %3$s"
              .formatted(owner.paths().query(form), i, owner.id()));
    }
    return from.toString();
  }

  /** Each gives the subject's number, a bucket, and that bucket's count and checksum in a range. */
  static List<String> sums(Subject subject, Checksum checksum, Digest digest, Instant now) {
    // The offset keeps the planner from writing the mix out twice.
    return ranges(subject).stream()
        .map(range ->
            "select %s, bucket, count(*), sum(%s) from (select %s as bucket, %s as mix from %s where %s and %s offset 0) mixed group by bucket"
                .formatted(
                    subject.number(),
                    Checksum.share("mix"),
                    checksum.bucket().source(),
                    checksum.mix().source(),
                    from(subject, digest::ofText),
                    range,
                    checksum.retained(now).source()))
        .toList();
  }

  /**
   * Each gives the subject's number, the row's transaction, its path, and for each input its text
   * and, if it is an array, its elements.
   */
  static List<String> rows(Scope scope) {
    Subject subject = scope.subject();
    UnaryOperator<String> plain = UnaryOperator.identity();
    StringJoiner values = new StringJoiner(", ");
    values.add(subject.path().map(located -> path(located, plain)).orElse("null"));
    for (SourceColumn input : subject.inputs()) {
      values.add(text(input));
      if (SourceValues.isArray(input)) {
        values.add("(" + text(input) + ")::text[]");
      }
    }
    String select =
        "select %s, t.xmin::text::int8, %s from %s where "
            .formatted(subject.number(), values, from(subject, plain));
    return conditions(scope).stream().map(condition -> select + condition).toList();
  }

  private static List<String> conditions(Scope scope) {
    if (scope instanceof Scope.Keys keys) {
      return Lists.partition(keys.suspects(), KEYS_IN_A_QUERY).stream()
          .map(some -> hasKey(keys.subject(), some))
          .toList();
    }
    String inBuckets =
        scope instanceof Scope.Buckets some
            ? " and %s in (%s)".formatted(some.checksum().bucket().source(), some.list())
            : "";
    return ranges(scope.subject()).stream().map(range -> range + inBuckets).toList();
  }

  /** An enum is compared as text, since the copy may have a label that the source has renamed. */
  private static String hasKey(Subject subject, List<Suspect> suspects) {
    return "(%s) in (%s)"
        .formatted(
            subject.sourceKey().stream()
                .map(each -> column(each) + (each.type().name().equals("enum") ? "::text" : ""))
                .collect(joining(", ")),
            suspects.stream()
                .map(each ->
                    each.key().stream().map(SourceSql::literal).collect(joining(", ", "(", ")")))
                .collect(joining(", ")));
  }

  /** A range of blocks for each reader. The last has no end. */
  private static List<String> ranges(Subject subject) {
    long count = Math.min(BatchCluster.PARALLELISM, subject.blocks() / FEWEST_BLOCKS_IN_A_RANGE);
    if (count <= 1) {
      return List.of("true");
    }
    long size = subject.blocks() / count;
    List<String> ranges = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      String end = i == count - 1 ? "" : " and t.ctid < '(%s,0)'".formatted((i + 1) * size);
      ranges.add("t.ctid >= '(%s,0)'%s".formatted(i * size, end));
    }
    return List.copyOf(ranges);
  }
}
