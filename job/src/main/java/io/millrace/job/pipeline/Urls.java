package io.millrace.job.pipeline;

import java.util.regex.Pattern;

/** What the URLs of all servers have in common. No error shows one. */
final class Urls {
  /** A pattern for a host name or address, with or without a port. */
  static final String HOST = "(?:[\\w.-]+|\\[[\\w:.%]+])(?::[0-9]{1,5})?";

  static final Pattern HTTP = Pattern.compile("https?://" + HOST + "(?:[/?]\\S*)?");

  private static final Pattern CREDENTIALS =
      Pattern.compile("(?i)@|[?&;](?:user(?:name)?|\\w*password)=");

  private Urls() {}

  /** The URL of a section. It goes into logs and the job graph, so it must hold no secret. */
  static String withoutCredentials(Setting setting) {
    String url = setting.text();
    if (CREDENTIALS.matcher(url).find()) {
      throw setting.error(
          "the url holds a user or a password, which would reach logs. Take them out, and give"
              + " them as the keys `user` and `password` beside it.");
    }
    return url;
  }
}
