package io.millrace.job.streams.schema;

import com.fasterxml.jackson.databind.JsonNode;
import io.millrace.job.streams.config.Documents;
import io.millrace.job.streams.config.Fetcher;
import io.millrace.job.streams.config.Unusable;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The schemas below one location, for one round of reading. Nothing outside it is ever read. */
public final class SchemaStore {
  private static final Pattern NAME = Pattern.compile("[\\w-][\\w.-]*+(?:/[\\w-][\\w.-]*+)*+");
  private static final List<String> ENDINGS = List.of("", ".yaml", ".json");

  private final URI base;
  private final Fetcher fetcher;
  private final Map<String, EventSchema> read = new HashMap<>();

  /** The location ends in a slash. */
  public SchemaStore(URI base, Fetcher fetcher) {
    this.base = base;
    this.fetcher = fetcher;
  }

  public EventSchema latest(String title) throws Unusable {
    EventSchema schema = read.get(title);
    if (schema == null) {
      schema = EventSchema.of(load(title + "/latest"), title, this::load);
      read.put(title, schema);
    }
    return schema;
  }

  private JsonNode load(String id) throws Unusable {
    String name = id.replaceFirst("^/", "");
    if (!NAME.matcher(name).matches()) {
      throw new Unusable("\"" + id + "\" is not a path below " + Fetcher.show(base));
    }
    for (String ending : ENDINGS) {
      byte[] bytes = fetcher.read(base.resolve(name + ending));
      if (bytes != null) {
        return Documents.parse(bytes);
      }
    }
    throw new Unusable("there is nothing at " + Fetcher.show(base.resolve(name)));
  }
}
