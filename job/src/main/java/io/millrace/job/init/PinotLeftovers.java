package io.millrace.job.init;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Names the settings in Pinot's configs that {@link PinotDraft} does not read. */
final class PinotLeftovers {
  /** Settings that are converted, and those that only say how Pinot's own servers run. */
  private static final Set<String> ACCOUNTED_FOR =
      Set.of(
          "tableName",
          "tableType",
          "tenants",
          "routing",
          "metadata",
          "isDimTable",
          "segmentsConfig",
          "instanceAssignmentConfigMap",
          "tableIndexConfig",
          "ingestionConfig",
          "dedupConfig",
          "upsertConfig",
          "loadMode",
          "streamConfigs",
          "nullHandlingEnabled",
          "sortedColumn",
          "segmentPartitionConfig",
          "noDictionaryColumns",
          "rangeIndexVersion",
          "enableDefaultStarTree",
          "streamIngestionConfig",
          "transformConfigs",
          "dedupEnabled",
          "hashFunction",
          "dedupTimeColumn",
          "mode",
          "comparisonColumn",
          "comparisonColumns",
          "deleteRecordColumn",
          "partialUpsertStrategies",
          "defaultPartialUpsertStrategy",
          "enableSnapshot",
          "enablePreload",
          "snapshot",
          "preload",
          "metadataManagerClass",
          "metadataTTL");

  private PinotLeftovers() {}

  /** Values are never shown, as some are passwords. */
  static List<String> of(JsonNode schema, JsonNode config) {
    List<String> lost = new ArrayList<>();
    if (schema.has("timeFieldSpec")) {
      lost.add("timeFieldSpec. Add its column by hand");
    }
    for (String section :
        List.of("", "/tableIndexConfig", "/ingestionConfig", "/dedupConfig", "/upsertConfig")) {
      for (Map.Entry<String, JsonNode> setting : config.at(section).properties()) {
        JsonNode value = setting.getValue();
        boolean isSet =
            value.isContainerNode()
                ? !value.isEmpty()
                : !value.asText("").matches("|false|0(\\.0)?|NONE");
        if (isSet && !ACCOUNTED_FOR.contains(setting.getKey())) {
          lost.add(
              (section + "/" + setting.getKey()).substring(1).replace('/', '.')
                  + (setting.getKey().equals("filterConfig")
                      ? ". Write it as `filter`, which names the records to keep and not those to drop"
                      : ""));
        }
      }
    }
    return lost;
  }
}
