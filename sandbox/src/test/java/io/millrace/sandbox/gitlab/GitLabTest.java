package io.millrace.sandbox.gitlab;

import static org.assertj.core.api.Assertions.assertThat;

import io.millrace.sandbox.SharedSandbox;
import io.millrace.sandbox.servers.ClickHouseDatabase;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

class GitLabTest {
  private final PostgresDatabase source = SharedSandbox.postgres().createDatabase("gitlab");

  @Test
  void aTransferRewritesThePathsUnderTheGroupAndNoOthers() {
    GitLab gitLab = GitLab.create(source, 3, 1);
    source.execute(
        """
        select transfer(7, 1);
        insert into events (project_id, group_id, personal_namespace_id, author_id, action, created_at, updated_at)
        values (1, 3, null, 1, 1, now(), now()), (0, 3, 4, 1, 1, now(), now()),
               (null, null, 4, 1, 1, now(), now()), (99, 3, null, 1, 1, now(), now());
        """);

    gitLab.transfer(1, 2);
    gitLab.transfer(2, 7);

    assertThat(source.rows("select path from events_with_paths order by id"))
        .containsExactly(List.of("2/2/1/7/"), List.of("3/3/"), List.of("1/4/"), List.of("0/"));
  }

  @Test
  void everyMadeUpEventHasAKnownOwnerWhoseAncestorsFollowItsParents() {
    GitLab.create(source, 100, 400).addEvents(5_000);

    assertThat(source.number("select count(*) from events_with_paths where path <> '0/'"))
        .isEqualTo(5_000);
    assertThat(
            source.number(
                """
                select count(*) from namespaces n left join namespaces p on p.id = n.parent_id
                where n.traversal_ids = coalesce(p.traversal_ids, '{}') || n.id
                """))
        .isEqualTo(100 + 100 + 400);
  }

  @Test
  void checksumsAgreeAcrossServersUntilOneValueDiffers() {
    GitLab.create(source, 10, 10).addEvents(2_000);
    ClickHouseDatabase target = SharedSandbox.clickHouse().createDatabase("gitlab");
    target.execute(
        """
        create table copy engine MergeTree order by tuple() as
        select * from postgresql('%s:%s', '%s', 'events_with_paths', '%s', '%s')
        """
            .formatted(
                "127.0.0.1", source.port(), source.name(), source.user(), source.password()));
    Checksum copy = Checksum.of(target, "copy", Checksum.EVENT_WITH_PATH);

    assertThat(copy.rows()).isEqualTo(2_000);
    assertThat(Checksum.of(source, "events_with_paths", Checksum.EVENT_WITH_PATH)).isEqualTo(copy);
    source.execute("update events set updated_at = updated_at + '1 microsecond' where id = 7");
    assertThat(Checksum.of(source, "events_with_paths", Checksum.EVENT_WITH_PATH))
        .isNotEqualTo(copy);
  }
}
