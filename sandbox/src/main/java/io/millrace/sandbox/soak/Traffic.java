package io.millrace.sandbox.soak;

import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.sandbox.servers.PostgresDatabase;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Random;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Writes to PostgreSQL and Kafka without a pause, whatever becomes of the servers. */
final class Traffic implements AutoCloseable {
  static final String TOPIC = "views";
  static final int GROUPS = 200;
  static final int PROJECTS = 1_000;

  /** Keys are few enough to repeat, and new ones keep coming. */
  private static final int RECENT_VISITORS = 5_000;

  private static final Duration PAUSE = Duration.ofMillis(100);

  private final PostgresDatabase source;
  private final KafkaProducer<String, String> producer;
  private final Random random;
  private final Thread thread = new Thread(this::run, "traffic");
  private volatile boolean closed;
  private long views;

  Traffic(PostgresDatabase source, KafkaProducer<String, String> producer, long seed) {
    this.source = source;
    this.producer = producer;
    this.random = new Random(seed);
    thread.start();
  }

  private void run() {
    while (!closed) {
      for (int i = 0; i < 40; i++) {
        sendView();
      }
      try {
        source.execute("select add_events(40); " + change());
      } catch (IllegalStateException e) {
        // Committed or not, PostgreSQL is the truth. Only a failure to connect is expected.
        if (!(e.getCause() instanceof SQLException cause
            && String.valueOf(cause.getSQLState()).matches("08.*|57P0.*"))) {
          throw e;
        }
      }
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
  }

  /** One in a hundred is not JSON. What Kafka takes is read back from it in the end. */
  private void sendView() {
    long visitor = views / 4 + random.nextInt(RECENT_VISITORS);
    String view =
        "{\"number\":%s,\"visitor\":%s,\"project\":%s}"
            .formatted(views++, visitor, 1 + random.nextInt(PROJECTS));
    var _ =
        producer.send(
            new ProducerRecord<>(
                TOPIC,
                Long.toString(visitor),
                random.nextInt(100) == 0 ? view.substring(1) : view));
  }

  private String change() {
    String some =
        "id in (select pick(n, %s, (select last_value from events_id_seq)) from generate_series(1, 20) n)"
            .formatted(random.nextInt());
    int project = 1 + random.nextInt(PROJECTS);
    int group = 1 + random.nextInt(GROUPS);
    return switch (random.nextInt(12)) {
      case 0 ->
          "select transfer(%s, %s)"
              .formatted(GROUPS / 20 + 1 + random.nextInt(GROUPS - GROUPS / 20), group);
      case 1 -> "select transfer(%s, %s)".formatted(2 * GROUPS + project, group);
      case 2, 3 -> "delete from events where " + some;
      case 4, 5 -> "update events set project_id = %s where %s".formatted(project, some);
      case 6 ->
          "update events set created_at = created_at - interval '1 year' where created_at > '2023-01-01' and "
              + some;
      case 7 -> "update events set id = nextval('events_id_seq') where " + some;
      case 8 -> "update projects set name = md5(name) where id = " + project;
      default -> "update events set action = action % 12 + 1 where " + some;
    };
  }

  /** Returns once all is written, and fails if the writing had ended by itself. */
  @Override
  public void close() {
    boolean lasted = thread.isAlive();
    closed = true;
    Uninterruptibles.joinUninterruptibly(thread);
    producer.close();
    if (!lasted) {
      throw new IllegalStateException("The writers failed before the soak's end");
    }
  }
}
