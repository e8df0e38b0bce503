package io.replan.drill.internal.rest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.replan.ReplanException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import okhttp3.Authenticator;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.CookieJar;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** One Drill's address, OkHttp set up for it, and words for the ways that HTTP fails. */
final class Http implements AutoCloseable {
  static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
              .build());

  private final HttpUrl base;
  private final OkHttpClient queries;
  private final OkHttpClient errands;

  Http(String url, @Nullable OkHttpClient template, Duration answerTime) {
    base = parse(url);
    queries =
        (template == null ? new OkHttpClient.Builder() : template.newBuilder())
            .retryOnConnectionFailure(false)
            .followRedirects(false)
            .followSslRedirects(false)
            .authenticator(Authenticator.NONE)
            .cookieJar(CookieJar.NO_COOKIES)
            .cache(null)
            .readTimeout(Duration.ZERO)
            .writeTimeout(Duration.ZERO)
            .callTimeout(Duration.ZERO)
            .addNetworkInterceptor(Http::sendAtOnce)
            // Drill's server drops a connection that is idle for 30 s; ours must go first.
            .connectionPool(new ConnectionPool(8, 20, TimeUnit.SECONDS))
            .build();
    errands = queries.newBuilder().readTimeout(answerTime).writeTimeout(answerTime).build();
  }

  /** Nagle's algorithm would hold back the end of a large plan, and add 40 ms to its time. */
  private static Response sendAtOnce(Interceptor.Chain chain) throws IOException {
    Objects.requireNonNull(chain.connection()).socket().setTcpNoDelay(true);
    return chain.proceed(chain.request());
  }

  private static HttpUrl parse(String url) {
    HttpUrl parsed = HttpUrl.parse(url);
    if (parsed == null) {
      throw new ReplanException(
          "Drill's address must be an http or https URL, such as http://localhost:8047"
              + (url.matches("[\\w.:/-]*") ? ", not \"" + url + "\"." : "."));
    }
    if (!parsed.username().isEmpty() || !parsed.password().isEmpty()) {
      throw new ReplanException(
          "Drill's URL must not hold a user or password. Use login() or basicLogin().");
    }
    return parsed.newBuilder().query(null).fragment(null).build();
  }

  HttpUrl base() {
    return base;
  }

  Request.Builder request(String... segments) {
    HttpUrl.Builder url = base.newBuilder();
    for (String segment : segments) {
      url.addPathSegment(segment);
    }
    return new Request.Builder().url(url.build());
  }

  /** A call that may take any time. */
  Call query(Request request) {
    return queries.newCall(request);
  }

  /** A call that Drill answers at once. */
  Call errand(Request request) {
    return errands.newCall(request);
  }

  /** Whether Drill turned the request away for want of a login, and so did not act on it. */
  static boolean wantsLogin(Response response) {
    HttpUrl target = redirect(response);
    return response.code() == 401
        || target != null && target.encodedPath().matches(".*/(mainLogin|login)(;.*)?");
  }

  private static @Nullable HttpUrl redirect(Response response) {
    String location = response.header("Location");
    return response.isRedirect() && location != null
        ? response.request().url().resolve(location)
        : null;
  }

  /** Describes an answer that is not Drill's, without quoting its body. */
  String unexpected(Response response) {
    String asked = response.request().url().toString();
    HttpUrl target = redirect(response);
    if (target != null) {
      return "%s redirects to %s://%s:%d. Redirects are not followed: give Drill's own URL."
          .formatted(asked, target.scheme(), target.host(), target.port());
    }
    var type = response.body().contentType();
    return "%s answered HTTP %d%s, which is not what Drill's REST server sends. Check the URL."
        .formatted(asked, response.code(), type == null ? "" : " with " + type.subtype());
  }

  /** Names why a request got no answer. */
  Unreachable unreachable(IOException e) {
    String reason;
    if (e instanceof SSLException) {
      reason =
          "TLS failed (%s). To trust its certificate, pass an OkHttpClient to client()"
              .formatted(e.getMessage());
    } else if (e instanceof UnknownHostException) {
      reason = "the host name is unknown";
    } else if (e instanceof ConnectException) {
      reason = "nothing accepts connections there";
    } else if (e instanceof InterruptedIOException) {
      reason = Thread.currentThread().isInterrupted() ? "interrupted" : "it did not answer in time";
    } else {
      reason = "the connection broke (" + e.getClass().getSimpleName() + ")";
    }
    return new Unreachable("Cannot reach Drill at " + base + ": " + reason + ".");
  }

  @Override
  public void close() {
    queries.connectionPool().evictAll();
  }

  /** A request got no answer. */
  static final class Unreachable extends ReplanException {
    private static final long serialVersionUID = 1L;

    Unreachable(String message) {
      super(message);
    }
  }
}
