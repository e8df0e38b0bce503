package io.replan.drill.internal.rest;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** Passes connections on to a local server, and can cut or stall those that are open. */
final class Relay implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final Set<Socket> stalled = ConcurrentHashMap.newKeySet();
  private final Set<Socket> carriedQuery = ConcurrentHashMap.newKeySet();

  Relay(String url) throws IOException {
    int port = URI.create(url).getPort();
    start(
        () -> {
          while (true) {
            Socket near = listener.accept();
            var far = new Socket(InetAddress.getLoopbackAddress(), port);
            sockets.addAll(List.of(near, far));
            start(() -> copy(near, far));
            start(() -> copy(far, near));
          }
        });
  }

  private interface Task {
    void run() throws IOException;
  }

  private static void start(Task task) {
    var thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException closed) {
                // A closed socket is how every task ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  private void copy(Socket from, Socket to) throws IOException {
    try (from;
        to) {
      var bytes = new byte[8192];
      for (int n; (n = from.getInputStream().read(bytes)) > 0; ) {
        if (new String(bytes, 0, n).startsWith("POST /query.json")) {
          carriedQuery.add(from);
        }
        if (!stalled.contains(to)) {
          to.getOutputStream().write(bytes, 0, n);
        }
      }
    }
  }

  String url() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  /** Drops all further answers on the connections that have carried a query. */
  void stall() {
    stalled.addAll(carriedQuery);
  }

  /** Closes the connections that have carried a query. */
  void cut() throws IOException {
    for (Socket socket : carriedQuery) {
      socket.close();
    }
  }

  long openConnections() {
    return sockets.stream().filter(socket -> !socket.isClosed()).count();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
