package io.replan.local;

import java.io.PrintStream;
import org.eclipse.aether.transfer.AbstractTransferListener;
import org.eclipse.aether.transfer.TransferEvent;

/** Prints a line for the first download, and then for every 25 files or 10 MB. */
final class DownloadProgress extends AbstractTransferListener {
  private static final int FILES_PER_LINE = 25;
  private static final long BYTES_PER_LINE = 10_000_000;

  private final PrintStream out;
  private int files;
  private long bytes;
  private int filesShown;
  private long bytesShown;

  DownloadProgress(PrintStream out) {
    this.out = out;
  }

  @Override
  public synchronized void transferProgressed(TransferEvent event) {
    bytes += event.getDataLength();
    if (bytes - bytesShown >= BYTES_PER_LINE) {
      show();
    }
  }

  @Override
  public synchronized void transferSucceeded(TransferEvent event) {
    files++;
    if (files == 1 || files - filesShown >= FILES_PER_LINE) {
      show();
    }
  }

  /** Prints the totals, unless the last line holds them. */
  synchronized void finish() {
    if (files > filesShown) {
      show();
    }
  }

  private void show() {
    out.println("  files downloaded: " + files + " (" + bytes / 1_000_000 + " MB)");
    filesShown = files;
    bytesShown = bytes;
  }
}
