package io.replan.internal.compare;

import io.replan.ReplanException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Iterator;
import java.util.List;

/**
 * Runs of entries in a temporary file that only its owner can read. The file goes when it is closed
 * or the process ends.
 */
final class SpillFile implements AutoCloseable {
  private static final int BUFFER = 8192;

  private final FileChannel channel;

  SpillFile() {
    try {
      channel =
          FileChannel.open(
              Files.createTempFile("replan-rows-", ".tmp"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Appends a run, which can be read back any number of times. */
  Iterable<Entry> append(List<Entry> entries) {
    try {
      long start = channel.position();
      var out =
          new DataOutputStream(
              new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16));
      for (Entry entry : entries) {
        entry.write(out);
      }
      out.flush();
      int count = entries.size();
      return () -> read(start, count);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private Iterator<Entry> read(long start, int count) {
    var in = new DataInputStream(new BufferedInputStream(new Tail(start), BUFFER));
    return new Iterator<>() {
      private int left = count;

      @Override
      public boolean hasNext() {
        return left > 0;
      }

      @Override
      public Entry next() {
        left--;
        try {
          return Entry.read(in);
        } catch (IOException e) {
          throw failure(e);
        }
      }
    };
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static ReplanException failure(IOException e) {
    return new ReplanException(
        "Cannot keep a large result in a temporary file under %s: %s"
            .formatted(System.getProperty("java.io.tmpdir"), e),
        e);
  }

  /** The file from a position on. Each has its own position, so many can be read in turns. */
  private final class Tail extends InputStream {
    private long position;

    Tail(long position) {
      this.position = position;
    }

    @Override
    public int read() throws IOException {
      var one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = channel.read(ByteBuffer.wrap(bytes, offset, length), position);
      position += Math.max(0, count);
      return count;
    }
  }
}
