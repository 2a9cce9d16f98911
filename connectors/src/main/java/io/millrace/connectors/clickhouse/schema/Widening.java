package io.millrace.connectors.clickhouse.schema;

import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import io.millrace.connectors.row.type.MapType;
import io.millrace.connectors.row.type.TupleType;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which types hold every value of which others. */
final class Widening {
  private static final Pattern INTEGER = Pattern.compile("(U?)Int(\\d+)");
  private static final Pattern DECIMAL = Pattern.compile("Decimal\\((\\d+), (\\d+)\\)");
  private static final Pattern WRAPPED =
      Pattern.compile("(Nullable|Array|LowCardinality)\\((.*)\\)");

  private static final Pattern NESTED = Pattern.compile("(Map|Tuple)\\(");

  private Widening() {}

  /** Both types are as ClickHouse spells them. */
  static boolean holds(String wide, String narrow) {
    if (wide.equals(narrow)) {
      return true;
    }
    if (NESTED.matcher(wide).lookingAt() && NESTED.matcher(narrow).lookingAt()) {
      return holdsNested(wide, narrow);
    }
    Matcher outer = WRAPPED.matcher(wide);
    Matcher inner = WRAPPED.matcher(narrow);
    if (inner.matches() && inner.group(1).equals("LowCardinality")) {
      return holds(wide, inner.group(2));
    }
    if (outer.matches()) {
      if (inner.matches() && inner.group(1).equals(outer.group(1))) {
        return holds(outer.group(2), inner.group(2));
      }
      return !outer.group(1).equals("Array") && holds(outer.group(2), narrow);
    }
    return (wide.equals("Float64") && narrow.equals("Float32"))
        || holdsInteger(wide, narrow)
        || holdsDecimal(wide, narrow);
  }

  /** Whether a column can be given the first type in place of the second, with nothing lost. */
  static boolean converts(String wanted, String existing) {
    boolean toText =
        wanted.equals("Nullable(String)")
            || (wanted.equals("String") && !existing.contains("Nullable("));
    return toText || holds(wanted, existing);
  }

  /** ClickHouse converts a tuple by the names of its elements, and fills in those that are new. */
  private static boolean holdsNested(String wide, String narrow) {
    try {
      ColumnType to = ColumnTypes.parse(wide);
      ColumnType from = ColumnTypes.parse(narrow);
      if (to instanceof MapType big && from instanceof MapType small) {
        return big.key().name().equals(small.key().name())
            && holds(big.value().name(), small.value().name());
      }
      return to instanceof TupleType big
          && from instanceof TupleType small
          && !small.names().isEmpty()
          && big.names().containsAll(small.names())
          && small.names().stream().allMatch(name -> holds(typeIn(big, name), typeIn(small, name)));
    } catch (IllegalArgumentException notOneOfOurs) {
      return false;
    }
  }

  private static String typeIn(TupleType tuple, String element) {
    return tuple.elements().get(tuple.names().indexOf(element)).name();
  }

  private static boolean holdsInteger(String wide, String narrow) {
    Matcher to = INTEGER.matcher(wide);
    Matcher from = INTEGER.matcher(narrow);
    return to.matches()
        && from.matches()
        && number(to, 2) > number(from, 2)
        && (to.group(1).isEmpty() || !from.group(1).isEmpty());
  }

  private static boolean holdsDecimal(String wide, String narrow) {
    Matcher to = DECIMAL.matcher(wide);
    Matcher from = DECIMAL.matcher(narrow);
    return to.matches()
        && from.matches()
        && number(to, 2) >= number(from, 2)
        && number(to, 1) - number(to, 2) >= number(from, 1) - number(from, 2);
  }

  private static int number(Matcher matcher, int group) {
    return Integer.parseInt(matcher.group(group));
  }
}
