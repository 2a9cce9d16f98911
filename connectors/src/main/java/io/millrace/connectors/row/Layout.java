package io.millrace.connectors.row;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the user wants a table stored.
 *
 * @param orderBy columns or ClickHouse expressions; empty for the default
 */
public record Layout(
    Mode mode, List<String> orderBy, @Nullable String partitionBy, @Nullable PathColumn path)
    implements Serializable {

  public static Layout of(Mode mode) {
    return new Layout(mode, List.of(), null, null);
  }
}
