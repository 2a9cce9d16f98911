package io.millrace.connectors.row.type;

import java.util.Collection;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Helps a user who misspelt a name. */
public final class Names {
  private Names() {}

  /** A sentence that offers the nearest valid name, or all of them if none is near. */
  public static String suggest(String wrong, Collection<String> valid) {
    LevenshteinDistance distance = new LevenshteinDistance(Math.max(2, wrong.length() / 3));
    String nearest = null;
    int least = Integer.MAX_VALUE;
    for (String name : valid) {
      int edits = distance.apply(wrong.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
      if (edits >= 0 && edits < least) {
        nearest = name;
        least = edits;
      }
    }
    if (nearest != null) {
      return "Did you mean \"" + nearest + "\"?";
    }
    return valid.isEmpty() ? "There are none." : "Use one of: " + String.join(", ", valid) + ".";
  }
}
