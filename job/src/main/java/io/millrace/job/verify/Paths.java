package io.millrace.job.verify;

import static io.millrace.connectors.postgres.catalog.PostgresSql.quote;
import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.catalog.PostgresSql;
import io.millrace.connectors.postgres.catalog.SourceTable;
import io.millrace.job.hierarchy.Hierarchy;
import java.util.function.UnaryOperator;

/** The paths of a hierarchy's nodes or of a link's rows, as PostgreSQL works them out. */
sealed interface Paths {
  /** SQL for the path of an owner that is unknown, or whose parents are broken or circular. */
  String NOWHERE = "'0/'::text";

  SourceTable table();

  /** A query with the columns {@code id} and {@code path}, the latter in the given form. */
  String query(UnaryOperator<String> form);

  default String id() {
    return quote(table().key().get(0));
  }

  record Nodes(Hierarchy hierarchy, SourceTable table) implements Paths {
    @Override
    public String query(UnaryOperator<String> form) {
      String ancestors = hierarchy.ancestors();
      String path = ancestors == null ? climb() : join(prefix("n"), "n." + quote(ancestors));
      return "select n.%s as id, %s as path from %s n"
          .formatted(
              id(),
              form.apply("coalesce(" + path + ", " + NOWHERE + ")"),
              PostgresSql.rowsOf(table));
    }

    /** Gives no row, and so NULL, unless the climb ends at a root. */
    private String climb() {
      return """
      (with recursive up (parent, prefix, ids) as (
         select n.%1$s, %3$s, array[n.%2$s::int8]
         union all
         select p.%1$s, %4$s, p.%2$s::int8 || up.ids
         from up join %5$s p on p.%2$s = up.parent where p.%2$s <> all (up.ids))
       select %6$s from up where parent is null)\
      """
          .formatted(
              quote(requireNonNull(hierarchy.parent())),
              id(),
              prefix("n"),
              prefix("p"),
              PostgresSql.rowsOf(table),
              join("prefix", "ids"));
    }

    private String prefix(String row) {
      String prefix = hierarchy.prefix();
      return prefix == null ? "null::int8" : "coalesce(%s.%s, 0)".formatted(row, quote(prefix));
    }

    private static String join(String prefix, String ids) {
      return "nullif(concat(%1$s || '/', case when array_ndims(%2$s) = 1 then nullif(array_to_string(%2$s, '/'), '') || '/' end), '')"
          .formatted(prefix + "::text", ids);
    }
  }

  record Links(String node, SourceTable table, Nodes nodes) implements Paths {
    @Override
    public String query(UnaryOperator<String> form) {
      return "select l.%s as id, coalesce(n.path, %s) as path from %s l left join (%s) n on n.id = l.%s"
          .formatted(
              id(), form.apply(NOWHERE), PostgresSql.rowsOf(table), nodes.query(form), quote(node));
    }
  }
}
