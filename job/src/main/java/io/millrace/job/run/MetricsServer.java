package io.millrace.job.run;

import io.millrace.connectors.row.Refusal;
import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.exporter.HTTPServer;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Map;
import java.util.Properties;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.prometheus.AbstractPrometheusReporter;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.metrics.reporter.MetricReporterFactory;

/** Flink's Prometheus reporter on one address. As it comes, it listens on every interface. */
public final class MetricsServer implements MetricReporterFactory {
  private static final String PREFIX = "metrics.reporter.millrace.";

  /** Flink would only log that it cannot listen, so that is tried here. */
  public static Configuration settings(InetSocketAddress address) {
    try (ServerSocket trial = new ServerSocket()) {
      trial.bind(address);
      return Configuration.fromMap(
          Map.of(
              PREFIX + "factory.class", MetricsServer.class.getName(),
              PREFIX + "host", address.getAddress().getHostAddress(),
              PREFIX + "port", Integer.toString(address.getPort()),
              PREFIX + "filterLabelValueCharacters", "false"));
    } catch (IOException e) {
      throw new Refusal(
          "Cannot serve metrics on %s:%d (%s). Give --metrics another port."
              .formatted(address.getHostString(), address.getPort(), e.getMessage()));
    }
  }

  @Override
  public MetricReporter createMetricReporter(Properties settings) {
    try {
      return Reporter.on(
          new InetSocketAddress(
              settings.getProperty("host"), Integer.parseInt(settings.getProperty("port"))));
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot serve metrics", e);
    }
  }

  private static final class Reporter extends AbstractPrometheusReporter {
    private final HTTPServer server;

    private Reporter(InetSocketAddress address) throws IOException, ReflectiveOperationException {
      Field registry = AbstractPrometheusReporter.class.getDeclaredField("registry");
      registry.setAccessible(true);
      server = new HTTPServer(address, (CollectorRegistry) registry.get(this), true);
    }

    /** Its type keeps the factory loadable on a cluster, whose class path lacks the reporter. */
    static MetricReporter on(InetSocketAddress address)
        throws IOException, ReflectiveOperationException {
      return new Reporter(address);
    }

    @Override
    public void close() {
      server.stop();
      super.close();
    }
  }
}
