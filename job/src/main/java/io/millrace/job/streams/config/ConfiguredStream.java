package io.millrace.job.streams.config;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * A stream that the config names, or that one of its patterns finds.
 *
 * @param datacenters by topic; empty for one without a prefix
 * @param schemaTitle null if its columns are inferred
 * @param settings its entry in the config
 */
public record ConfiguredStream(
    String name,
    SortedMap<String, String> datacenters,
    @Nullable String schemaTitle,
    boolean canaries,
    JsonNode settings) {

  public String table() {
    return name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
  }
}
