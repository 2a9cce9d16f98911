package io.millrace.job.pipeline;

import io.millrace.connectors.postgres.feed.Masks;
import io.millrace.connectors.row.Secret;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * Reads a table's {@code mask}: a list of columns to blank, or for each column its kind of mask.
 */
final class MaskSection {
  /** A shorter key could be guessed, and with it every value from a small set. */
  private static final int SHORTEST_KEY = 16;

  private MaskSection() {}

  static Masks read(Setting mask, Optional<Setting> key) {
    Map<String, Masks.Kind> columns = new HashMap<>();
    if (mask.isMapping()) {
      mask.entries().forEach(column -> columns.put(column.key(), kind(column)));
    } else {
      mask.texts().forEach(column -> columns.put(column, Masks.Kind.NULL));
    }
    if (!columns.containsValue(Masks.Kind.HASH)) {
      return new Masks(columns, Secret.EMPTY);
    }
    Secret secret =
        key.orElseThrow(() ->
                mask.error(
                    "a hash needs a key. Add `mask-key: ${MASK_KEY}` to the postgres section."))
            .secret();
    if (secret.reveal().length() < SHORTEST_KEY) {
      throw key.orElseThrow()
          .error(
              "mask-key is too short. Use %d random characters or more.".formatted(SHORTEST_KEY));
    }
    return new Masks(columns, secret);
  }

  private static Masks.Kind kind(Setting column) {
    // Read as a secret is, since to any other setting `null` means that it has no value.
    return switch (column.secret().reveal().strip().toLowerCase(Locale.ROOT)) {
      case "null" -> Masks.Kind.NULL;
      case "hash" -> Masks.Kind.HASH;
      default -> throw column.error("a mask is `null` or `hash`. Write one of them.");
    };
  }
}
