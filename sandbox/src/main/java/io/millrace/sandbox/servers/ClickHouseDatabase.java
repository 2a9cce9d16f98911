package io.millrace.sandbox.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletionException;

/** A database of the sandbox's ClickHouse, as its user {@code default} sees it. */
public record ClickHouseDatabase(String url, String name) implements Database {
  private static final HttpClient HTTP =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private static final ObjectReader ROW = new ObjectMapper().readerFor(String[].class);
  private static final String PRINTED_NULL = "ᴺᵁᴸᴸ";

  /** Runs one statement. */
  @Override
  public List<List<String>> rows(String sql) {
    List<List<String>> rows = new ArrayList<>();
    try {
      for (String line : post(sql).lines().toList()) {
        rows.add(
            Arrays.stream(ROW.<String[]>readValue(line))
                .map(value -> value == null || value.equals(PRINTED_NULL) ? NULL : value)
                .toList());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rows;
  }

  private String post(String sql) {
    URI uri =
        URI.create(
            url
                + "/?default_format=JSONCompactStringsEachRow&wait_end_of_query=1&database="
                + URLEncoder.encode(name, UTF_8));
    HttpRequest request = HttpRequest.newBuilder(uri).POST(BodyPublishers.ofString(sql)).build();
    HttpResponse<String> response;
    try {
      response = HTTP.sendAsync(request, BodyHandlers.ofString()).join();
    } catch (CompletionException e) {
      throw new IllegalStateException("ClickHouse at " + url + ": " + e.getMessage(), e);
    }
    if (response.statusCode() != 200) {
      throw new IllegalStateException("ClickHouse: " + response.body().strip());
    }
    return response.body();
  }
}
