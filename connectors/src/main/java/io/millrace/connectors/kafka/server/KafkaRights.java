package io.millrace.connectors.kafka.server;

import static java.util.stream.Collectors.joining;

import io.millrace.connectors.row.Refusal;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.TimeoutException;

/** The ACLs that reading topics takes, as commands for Kafka's own tool. */
public final class KafkaRights {
  private final KafkaServer server;

  public KafkaRights(KafkaServer server) {
    this.server = server;
  }

  /** Read implies Describe. */
  public String reading(Collection<String> topics) {
    return allow("Read", options(topics));
  }

  /** For canaries. */
  public String writing(Collection<String> topics) {
    return allow("Write", options(topics));
  }

  private static String options(Collection<String> topics) {
    return topics.stream().distinct().map(topic -> "--topic " + word(topic)).collect(joining(" "));
  }

  /** For the offsets that lag tools read. */
  public String committing(String pipeline) {
    return allow(
        "Read",
        "--resource-pattern-type prefixed --group "
            + word(KafkaClients.group(server, pipeline, "")));
  }

  /** A warning if some table's consumer group is closed. The job can do without those. */
  public Optional<String> checkGroups(String pipeline, Collection<String> tables) {
    List<String> groups =
        tables.stream().map(table -> KafkaClients.group(server, pipeline, table)).toList();
    return server.ask(admin -> mayCommit(admin, groups))
        ? Optional.empty()
        : Optional.of(
            "Kafka does not let this user commit offsets. The job does not need them, but lag tools do. With its name for NAME, run: "
                + committing(pipeline));
  }

  private static boolean mayCommit(Admin admin, List<String> groups) {
    var options = new DescribeConsumerGroupsOptions().includeAuthorizedOperations(true);
    for (var answer : admin.describeConsumerGroups(groups, options).describedGroups().entrySet()) {
      try {
        Set<AclOperation> allowed = Partitions.await(answer.getValue()).authorizedOperations();
        if (allowed != null && !allowed.isEmpty() && !allowed.contains(AclOperation.READ)) {
          return false;
        }
      } catch (GroupAuthorizationException e) {
        return false;
      } catch (GroupIdNotFoundException e) {
        if (deniesRead(admin, answer.getKey())) {
          return false;
        }
      } catch (TimeoutException e) {
        // On a new cluster, the first commit makes the group's coordinator.
      }
    }
    return true;
  }

  /**
   * Kafka lists no operations for a group that does not exist yet. Leaving a group takes Read, as a
   * commit does, and changes nothing if the member is one that never was.
   */
  private static boolean deniesRead(Admin admin, String group) {
    var nobody = new MemberToRemove("millrace-check-" + UUID.randomUUID());
    var options = new RemoveMembersFromConsumerGroupOptions(List.of(nobody));
    try {
      Partitions.await(admin.removeMembersFromConsumerGroup(group, options).all());
      return false;
    } catch (ApiException e) {
      // With Read, the answer is that the member is unknown.
      return e instanceof GroupAuthorizationException;
    }
  }

  private String allow(String operation, String resources) {
    return "kafka-acls.sh --bootstrap-server %s --add --allow-principal User:NAME --operation %s %s"
        .formatted(word(server.bootstrapServers()), operation, resources);
  }

  private static String word(String text) {
    return text.matches("[\\w.,:-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }

  /** Refuses topics that may be described, but not read. */
  public void check(Collection<String> topics) {
    List<String> closed =
        server.ask(admin ->
            closed(
                admin,
                Partitions.of(admin, topics).stream()
                    .map(TopicPartition::topic)
                    .distinct()
                    .toList()));
    if (!closed.isEmpty()) {
      throw new Refusal(explain(closed));
    }
  }

  /** Those of some existing topics that may not be read. */
  public static List<String> closed(Admin admin, Collection<String> existing) {
    var options = new DescribeTopicsOptions().includeAuthorizedOperations(true);
    return Partitions.await(admin.describeTopics(existing, options).allTopicNames())
        .values()
        .stream()
        .filter(topic ->
            topic.authorizedOperations() != null
                && !topic.authorizedOperations().contains(AclOperation.READ))
        .map(TopicDescription::name)
        .sorted()
        .toList();
  }

  public String explain(List<String> closed) {
    return "Kafka does not let this user read %s. With its name for NAME, run: %s"
        .formatted(String.join(", ", closed), reading(closed));
  }
}
