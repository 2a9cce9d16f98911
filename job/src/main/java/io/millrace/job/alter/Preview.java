package io.millrace.job.alter;

import com.fasterxml.jackson.annotation.JsonRawValue;
import io.millrace.connectors.clickhouse.server.Change;
import io.millrace.connectors.clickhouse.server.Rewrite;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a staged alter does to the table as it was at staging.
 *
 * @param table a table that holds the whole result, and can be queried
 */
public record Preview(Details details, List<Sample> samples, String table, List<String> warnings) {
  /** One row in JSON. It is null afterwards if it is deleted. */
  public record Sample(@JsonRawValue String before, @JsonRawValue @Nullable String after) {}

  static Preview of(Alter alter, Change change, Stage stage, int rows) throws SQLException {
    Alters context = alter.context();
    Rewrite rewrite = new Rewrite(context.clickhouse(), change, stage.key(), stage.list());
    Map<String, String> after = rewrite.sample(stage.after(), rows);
    return new Preview(
        alter.details(),
        rewrite.sample(stage.before(), rows).entrySet().stream()
            .map(row -> new Sample(row.getValue(), after.get(row.getKey())))
            .toList(),
        context.pipeline().clickhouse().database() + "." + stage.after(),
        context.warnings(alter.row().table()));
  }
}
