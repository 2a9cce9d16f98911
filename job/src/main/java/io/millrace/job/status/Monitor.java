package io.millrace.job.status;

import io.millrace.connectors.row.Element;
import io.millrace.job.pipeline.Pipeline;
import java.io.Serializable;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Has no input, output or state. Its first subtask gives a {@link Watch} a thread for as long as
 * the job runs.
 */
public final class Monitor extends AbstractStreamOperator<Element>
    implements OneInputStreamOperator<Element, Element> {
  private static final long serialVersionUID = 1L;

  private final Pipeline pipeline;
  private final Ends ends;
  private transient CountDownLatch checkpointed;
  private transient @Nullable Runnable stop;

  /** Asks the sources, for each table, at which positions it would have all that they hold now. */
  public interface Ends extends Serializable {
    Map<String, Map<String, Long>> of(Pipeline pipeline);
  }

  public Monitor(Pipeline pipeline, Ends ends) {
    this.pipeline = pipeline;
    this.ends = ends;
  }

  @Override
  public void open() {
    checkpointed = new CountDownLatch(1);
    if (getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0) {
      Watch watch = new Watch(pipeline, ends, new Gauges(getMetricGroup(), pipeline.name()));
      Thread thread = new Thread(() -> run(watch), "millrace-monitor");
      thread.setDaemon(true);
      thread.start();
      stop =
          () -> {
            watch.stop();
            thread.interrupt();
          };
    }
  }

  /** A job that refuses its state fails before its first checkpoint, and must write nothing. */
  private void run(Watch watch) {
    try {
      var unused = checkpointed.await(Watch.PERIOD.toMillis(), TimeUnit.MILLISECONDS);
      watch.run();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    super.notifyCheckpointComplete(checkpoint);
    checkpointed.countDown();
  }

  @Override
  public void processElement(StreamRecord<Element> record) {
    throw new IllegalStateException("Nothing is sent to the monitor");
  }

  @Override
  public void close() throws Exception {
    if (stop != null) {
      stop.run();
    }
    super.close();
  }
}
