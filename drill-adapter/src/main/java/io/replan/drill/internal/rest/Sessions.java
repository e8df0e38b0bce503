package io.replan.drill.internal.rest;

import io.replan.ReplanException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import okhttp3.Call;
import okhttp3.Cookie;
import okhttp3.Credentials;
import okhttp3.FormBody;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * Puts credentials on requests.
 *
 * <p>Under form login, Drill keeps a request's options and schema in the session. So a session
 * serves one request at a time, and is used again only for the very same settings. Without a cookie
 * every request has a session of its own.
 */
final class Sessions {
  private static final int MAX_IDLE = 12;

  /** What a request leaves behind in its session. */
  record Settings(Map<String, String> options, @Nullable String schema) {
    static final Settings NONE = new Settings(Map.of(), null);
  }

  /** The right to send one request at a time. Not a record, whose text would show the cookie. */
  static final class Session {
    private final Settings settings;
    private final @Nullable String cookie;
    private boolean reused;

    private Session(Settings settings, @Nullable String cookie) {
      this.settings = settings;
      this.cookie = cookie;
    }

    /** Whether the login may have expired since it last worked. */
    boolean reused() {
      return reused;
    }
  }

  private final Http http;
  private final @Nullable Login login;
  private final Executor background;
  private final Deque<Session> idle = new ArrayDeque<>();

  Sessions(Http http, @Nullable Login login, Executor background) {
    this.http = http;
    this.login = login;
    this.background = background;
  }

  /** A session with these settings or none yet. {@code watcher} sees a login call, to cancel it. */
  Session borrow(Settings settings, Consumer<Call> watcher) {
    if (login == null || !login.isForm()) {
      return new Session(settings, null);
    }
    synchronized (idle) {
      for (Session session : idle) {
        if (session.settings.equals(settings)) {
          idle.remove(session);
          return session;
        }
      }
    }
    return new Session(settings, logIn(login, watcher));
  }

  private String logIn(Login login, Consumer<Call> watcher) {
    var form =
        new FormBody.Builder().add("j_username", login.user()).add("j_password", login.password());
    Call call = http.errand(http.request("j_security_check").post(form.build()).build());
    watcher.accept(call);
    try (Response response = call.execute()) {
      List<Cookie> cookies = Cookie.parseAll(response.request().url(), response.headers());
      boolean accepted = response.code() == 302 || response.code() == 303;
      if (accepted && !cookies.isEmpty() && !Http.wantsLogin(response)) {
        return cookies.stream()
            .map(cookie -> cookie.name() + "=" + cookie.value())
            .collect(Collectors.joining("; "));
      }
      if (response.code() == 200 || Http.wantsLogin(response)) {
        throw refused();
      }
      throw new ReplanException(
          "Drill at %s answered the login form with HTTP %d. It may need no login, or basicLogin()."
              .formatted(http.base(), response.code()));
    } catch (IOException e) {
      throw http.unreachable(e);
    }
  }

  /** Adds basic credentials, if those are in use. */
  Request.Builder sign(Request.Builder request) {
    if (login != null && !login.isForm()) {
      request.header(
          "Authorization",
          Credentials.basic(login.user(), login.password(), StandardCharsets.ISO_8859_1));
    }
    return request;
  }

  Request sign(Request.Builder request, Session session) {
    return (session.cookie == null ? sign(request) : request.header("Cookie", session.cookie))
        .build();
  }

  /** The error for a request that Drill turned away although its credentials were fresh. */
  ReplanException refused() {
    if (login == null) {
      return new ReplanException(
          "Drill at " + http.base() + " needs a login. Use login() or basicLogin().");
    }
    return new ReplanException(
        "Drill at %s refused the %s: the user or password is wrong, or %s login is not enabled."
            .formatted(http.base(), login, login.isForm() ? "form" : "basic"));
  }

  /** Takes back a session that holds nothing but its settings. */
  void giveBack(Session session) {
    if (session.cookie != null) {
      session.reused = true;
      synchronized (idle) {
        idle.addFirst(session);
        if (idle.size() > MAX_IDLE) {
          discard(idle.removeLast());
        }
      }
    }
  }

  /** Ends a session whose state is not known. */
  void discard(Session session) {
    if (session.cookie != null) {
      background.execute(() -> logOut(session));
    }
  }

  /** Ends all idle sessions. */
  void discardIdle() {
    synchronized (idle) {
      new ArrayList<>(idle).forEach(this::discard);
      idle.clear();
    }
  }

  private void logOut(Session session) {
    try {
      http.errand(sign(http.request("logout"), session)).execute().close();
    } catch (IOException unreachable) {
      // Drill ends an idle session by itself.
    }
  }
}
