package io.replan.drill.internal.rest;

import io.replan.ReplanException;
import java.nio.charset.StandardCharsets;

/** A user name and password, and the way to present them. */
public final class Login {
  private final boolean form;
  private final String user;
  private final String password;

  private Login(boolean form, String user, String password) {
    this.form = form;
    this.user = user;
    this.password = password;
  }

  /** Drill's login form, which gives a session cookie. */
  public static Login form(String user, String password) {
    return new Login(true, user, password);
  }

  /** HTTP basic authentication, sent with every request. */
  public static Login basic(String user, String password) {
    if (user.contains(":")) {
      throw new ReplanException("Basic login cannot carry a user name with a colon.");
    }
    if (!StandardCharsets.ISO_8859_1.newEncoder().canEncode(user + password)) {
      throw new ReplanException(
          "Drill reads a basic login as Latin-1, which lacks a character of this user or password."
              + " Use login().");
    }
    return new Login(false, user, password);
  }

  boolean isForm() {
    return form;
  }

  String user() {
    return user;
  }

  String password() {
    return password;
  }

  @Override
  public String toString() {
    return (form ? "form" : "basic") + " login of " + user;
  }
}
