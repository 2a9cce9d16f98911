package io.millrace.job.run;

import com.google.common.primitives.Longs;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.HeartbeatManagerOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;

/** A Flink cluster in this JVM, which listens on loopback alone. */
public final class LocalCluster {
  private static final String LOOPBACK = "127.0.0.1";

  private static final int SMALLEST_BUFFER = 32 << 10;
  private static final int LARGEST_BUFFER = 256 << 10;

  /** Buffers are larger than the smallest only while they all fit in this. */
  private static final long NETWORK = 64 << 20;

  private LocalCluster() {}

  /**
   * The settings of one with a slot for each subtask, and its temporary files in a folder.
   *
   * @param exchanges how many edges of its job cross from one task to another
   */
  public static Configuration settings(int parallelism, int exchanges, Path scratch) {
    // On each, a subtask needs a buffer for every receiver, and some to be under way.
    long buffers = (long) exchanges * parallelism * (2L * parallelism + 12);
    // A run of rows that lies within one buffer is read with a copy less.
    MemorySize buffer =
        new MemorySize(
            Longs.constrainToRange(
                Long.highestOneBit(NETWORK / buffers), SMALLEST_BUFFER, LARGEST_BUFFER));
    MemorySize network = new MemorySize(buffers * buffer.getBytes());
    return new Configuration()
        .set(CoreOptions.DEFAULT_PARALLELISM, parallelism)
        .set(CoreOptions.TMP_DIRS, scratch.toString())
        .set(WebOptions.TMP_DIR, scratch.toString())
        .set(WebOptions.SUBMIT_ENABLE, false)
        .set(RestOptions.BIND_ADDRESS, LOOPBACK)
        .set(RestOptions.BIND_PORT, "0")
        .set(JobManagerOptions.BIND_HOST, LOOPBACK)
        .set(TaskManagerOptions.BIND_HOST, LOOPBACK)
        .set(TaskManagerOptions.MEMORY_SEGMENT_SIZE, buffer)
        .set(TaskManagerOptions.NETWORK_MEMORY_MIN, network)
        .set(TaskManagerOptions.NETWORK_MEMORY_MAX, network)
        // Within one JVM, a missed heartbeat means a pause and never a loss.
        .set(HeartbeatManagerOptions.HEARTBEAT_TIMEOUT, Duration.ofDays(1));
  }

  public static MiniCluster start(Configuration settings) throws Exception {
    MiniCluster cluster =
        new MiniCluster(
            new MiniClusterConfiguration.Builder()
                .setConfiguration(settings)
                .setCommonBindAddress(LOOPBACK)
                .setNumTaskManagers(1)
                .setNumSlotsPerTaskManager(settings.get(CoreOptions.DEFAULT_PARALLELISM))
                .build());
    cluster.start();
    return cluster;
  }
}
