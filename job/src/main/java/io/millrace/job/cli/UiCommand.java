package io.millrace.job.cli;

import io.millrace.connectors.row.Refusal;
import io.millrace.job.ui.PageServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "ui",
    description = "Serves a read-only page with the status, charts, dead letters and alters.")
final class UiCommand implements Callable<Integer> {
  @Mixin final PipelineArgument argument = new PipelineArgument();

  @Option(
      names = "--listen",
      paramLabel = "[HOST:]PORT",
      description =
          "On loopback unless a host is given (default: 8480). The page asks for no password.")
  InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 8480);

  @Override
  public Integer call() throws InterruptedException {
    CountDownLatch stopped = new CountDownLatch(1);
    Termination.onSignal(stopped::countDown);
    try (PageServer page = new PageServer(argument.read(), address)) {
      System.out.println("Open " + page.url());
      stopped.await();
      return 0;
    } catch (IOException e) {
      throw new Refusal(
          "Cannot listen on %s:%d (%s). Give --listen another port."
              .formatted(address.getHostString(), address.getPort(), e.getMessage()));
    }
  }
}
