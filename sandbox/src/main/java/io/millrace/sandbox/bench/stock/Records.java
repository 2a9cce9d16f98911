package io.millrace.sandbox.bench.stock;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/** What flows through the stock job. Flink serializes these as POJOs, so they are public. */
public final class Records {
  private Records() {}

  /** Something that takes the path of its owner: a namespace's id, or a project's id negated. */
  interface Owned<T> {
    long owner();

    T at(String path);
  }

  /** The columns of an event but its id, with times in microseconds. */
  public record Event(
      @Nullable Long projectId,
      @Nullable Long groupId,
      @Nullable Long personalNamespaceId,
      long authorId,
      short action,
      @Nullable String targetType,
      @Nullable Long targetId,
      long createdAt,
      long updatedAt) {
    static final Event BLANK = new Event(null, null, null, 0, (short) 0, null, null, 0, 0);

    long owner() {
      if (projectId != null) {
        return -projectId;
      }
      return groupId != null ? groupId : personalNamespaceId != null ? personalNamespaceId : 0;
    }
  }

  /** A new state of an event, or its deletion if there is none. */
  public record Change(long id, @Nullable Event event, long version, long owner, String path)
      implements Owned<Change> {
    @Override
    public Change at(String newPath) {
      return new Change(id, event, version, owner, newPath);
    }
  }

  /** A Kafka record, as Jackson reads it. */
  public record Click(
      String uuid,
      @JsonProperty("user_id") long userId,
      String page,
      int count,
      int revision,
      @JsonProperty("clicked_at") String clickedAt) {}

  /** A namespace with its path, or a project with the namespace that will give it one. */
  public record Node(long id, long owner, String path) implements Owned<Node> {
    @Override
    public Node at(String newPath) {
      return new Node(id, owner, newPath);
    }
  }
}
