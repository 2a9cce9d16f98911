package io.millrace.sandbox.servers;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;

/** The main class of {@link KafkaServer}'s JVM, whose working folder is the server's. */
final class KafkaBroker {
  static final String SETTINGS = "server.properties";

  /** Written once the broker serves clients, which is later than when its port opens. */
  static final String READY = "ready";

  private KafkaBroker() {}

  public static void main(String[] args) throws Exception {
    // The broker's threads would keep the JVM alive after a failed start.
    Thread.currentThread()
        .setUncaughtExceptionHandler((thread, failure) -> {
          System.err.println(Utils.stackTrace(failure) + failure);
          Runtime.getRuntime().halt(1);
        });
    KafkaConfig config = KafkaConfig.fromProps(Utils.loadProps(SETTINGS));
    Path data = Path.of(config.metadataLogDir()).toAbsolutePath();
    if (!Files.exists(data.resolve("meta.properties"))) {
      new Formatter()
          .setNodeId(config.nodeId())
          .setClusterId(Uuid.randomUuid().toString())
          .setControllerListenerName("CONTROLLER")
          .setDirectories(List.of(data.toString()))
          .setMetadataLogDirectory(data.toString())
          .run();
    }
    var server = new KafkaRaftServer(config, Time.SYSTEM);
    server.startup();
    Runtime.getRuntime().addShutdownHook(new Thread(server::shutdown));
    Files.createFile(Path.of(READY));
    server.awaitShutdown();
  }
}
